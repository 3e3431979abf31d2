package source

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
)

// kmz is an archive with a main KML document, which may link to others in it.
type kmz struct {
	members   []*zip.File
	documents []*zip.File // the main one, and those that links have named so far
	current   int
}

// asKMZ returns nil for an archive of another kind.
func asKMZ(name string, members []*zip.File) (*kmz, error) {
	mains := slices.DeleteFunc(slices.Clone(members), func(f *zip.File) bool {
		return !strings.EqualFold(path.Ext(f.Name), ".kml")
	})
	if at := slices.IndexFunc(mains, func(f *zip.File) bool { return strings.EqualFold(f.Name, "doc.kml") }); at >= 0 {
		return &kmz{members: members, documents: []*zip.File{mains[at]}}, nil
	}
	if path.Ext(name) != ".kmz" {
		return nil, nil
	}
	if len(mains) > 1 {
		mains = slices.DeleteFunc(mains, func(f *zip.File) bool { return path.Dir(f.Name) != "." })
	}
	if len(mains) != 1 {
		return nil, errors.New("the KMZ has neither a doc.kml nor just one other main .kml file; " +
			"unpack the one to read")
	}
	return &kmz{members: members, documents: mains}, nil
}

// Follow notes the document that a NetworkLink names. Links out of the archive are refused, as is any in a plain KML.
func (s *File) Follow(r *XMLReader, start *xml.StartElement) error {
	var link struct {
		Href    string `xml:"Link>href"`
		OldHref string `xml:"Url>href"`
	}
	if err := r.DecodeElement(&link, start); err != nil {
		return err
	}
	href := strings.TrimSpace(link.Href + link.OldHref)
	if k := s.kmz; k != nil {
		unescaped, _ := url.PathUnescape(href) // if that fails, the name is meant as it is
		folder := path.Dir(k.documents[k.current].Name)
		for _, member := range k.members {
			if member.Name != path.Join(folder, href) && member.Name != path.Join(folder, unescaped) {
				continue
			}
			if !slices.Contains(k.documents, member) {
				k.documents = append(k.documents, member)
			}
			return nil
		}
	}
	return fmt.Errorf("a NetworkLink leads to %s, outside this file; save all areas in one file", Quote(href))
}

// EachKMLDocument calls read for the source, and again as it yields each document that links have named.
func (s *File) EachKMLDocument(read func() error) error {
	if err := read(); err != nil || s.kmz == nil {
		return err
	}
	for k := s.kmz; k.current+1 < len(k.documents); {
		k.current++
		document := k.documents[k.current]
		content, err := document.Open()
		if err == nil {
			s.yield(content)
			err = s.asText()
		}
		if err == nil {
			err = read()
		}
		if err != nil {
			return fmt.Errorf("%s: %w", document.Name, s.explain(err))
		}
	}
	return nil
}
