package solve

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

// encodedFiles are the names by which the option encoding picks one file.
var encodedFiles = []string{"stops", "targets", "fleet", "costs", "avoid", "refuel", "roads", "plan"}

var encodingOption = func() Option {
	option := Option{
		Name: "encoding", Label: "Encoding of text files", Type: "value", Jobs: reading,
		Help: "of files that are not UTF-8, such as windows-1252; " + strings.Join(encodedFiles, ":, ") + ": before it picks one file",
	}
	option.bind.set = addEncodings
	option.bind.get = func(o *Options) string { return strings.Join(o.Encoding, ",") }
	return option
}()

func addEncodings(o *Options, text string) error {
	if text == "" {
		o.Encoding = nil
		return nil
	}
	for entry := range strings.SplitSeq(strings.ToLower(text), ",") {
		file, name := splitEncoding(entry)
		if _, err := htmlindex.Get(name); err != nil || file != "" && !slices.Contains(encodedFiles, file) {
			return fmt.Errorf("is not like windows-1252, shift_jis or fleet:iso-8859-2; the files are %s", strings.Join(encodedFiles, ", "))
		}
		o.Encoding = slices.DeleteFunc(slices.Clone(o.Encoding), func(earlier string) bool {
			earlierFile, _ := splitEncoding(earlier)
			return earlierFile == file
		})
		o.Encoding = append(o.Encoding, strings.TrimSpace(entry))
	}
	return nil
}

func splitEncoding(entry string) (file, name string) {
	if file, name, found := strings.Cut(entry, ":"); found {
		return strings.TrimSpace(file), strings.TrimSpace(name)
	}
	return "", strings.TrimSpace(entry)
}

// EncodingOf returns the encoding of the file stops, fleet or the like, and whether it is named for that file alone.
// One for all files leaves out a plan, as geotour writes those in UTF-8.
func (r *Reading) EncodingOf(file string) (name string, isForThisFile bool) {
	for _, entry := range r.Encoding {
		switch picked, encoding := splitEncoding(entry); {
		case picked == file:
			return encoding, true
		case picked == "" && file != "plan":
			name = encoding
		}
	}
	return name, false
}
