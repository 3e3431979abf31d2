package main

import (
	"go/ast"
	"go/token"
	"go/types"
)

// whereLies reports whether a place is reached through a pointer or a slice, and whether the lanes share it.
func (f *function) whereLies(place ast.Expr) (isIndirect, isShared bool) {
	var holder ast.Expr
	var last types.Type // the last pointer or slice on the way
	switch e := ast.Unparen(place).(type) {
	case *ast.StarExpr:
		holder = e.X
	case *ast.IndexExpr:
		holder = e.X
	case *ast.SelectorExpr:
		holder = e.X
		path := f.info.Selections[e].Index()
		_, _, last = f.follow("", f.info.TypeOf(e.X), path)
	default:
		return false, false
	}
	switch t := f.info.TypeOf(holder); t.Underlying().(type) {
	case *types.Slice:
		return true, true
	case *types.Pointer:
		if last == nil {
			last = t
		}
	}
	if last == nil {
		return f.whereLies(holder)
	}
	return true, !f.isPrivate(last)
}

func (f *function) isPrivate(t types.Type) bool {
	name := namedIn(t)
	return name != nil && f.isMarked(name, "//kernel:private")
}

// isOwn reports whether each lane has its own of a place, though a pointer to that type says that they share it.
func (f *function) isOwn(place ast.Expr, t types.Type) bool {
	isIndirect, _ := f.whereLies(place)
	return !isIndirect && !f.isPrivate(t)
}

// isOwnAddress is isOwn for what an expression points to.
func (f *function) isOwnAddress(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return e.Op == token.AND && f.isOwn(e.X, f.info.TypeOf(e.X))
	case *ast.SliceExpr:
		_, isArray := f.info.TypeOf(e.X).Underlying().(*types.Array)
		return isArray && f.isOwn(e.X, f.info.TypeOf(e))
	default:
		return false
	}
}

// refuseOwn keeps one lane from making a write for all, where the others would keep their old values.
func (f *function) refuseOwn(at ast.Node, mayWrite bool) {
	if mayWrite && !f.apart {
		f.refuse(at.Pos(), "this address of a variable whose type is not private")
	}
}
