package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

func (f *function) statements(list []ast.Stmt) {
	for _, s := range list {
		f.statement(s)
	}
}

func (f *function) statement(s ast.Stmt) {
	switch s := s.(type) {
	case nil:
	case *ast.BlockStmt:
		f.statements(s.List)
	case *ast.ExprStmt:
		f.line("%s;", f.expression(s.X))
	case *ast.DeclStmt:
		f.declaration(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		f.assignment(s)
	case *ast.IncDecStmt:
		f.assign(s, []ast.Expr{s.X}, []string{fmt.Sprintf("%s %c 1", f.pure(s.X), s.Tok.String()[0])})
	case *ast.IfStmt:
		f.ifStatement(s)
	case *ast.SwitchStmt:
		f.switchStatement(s)
	case *ast.ForStmt:
		f.forStatement(s)
	case *ast.RangeStmt:
		f.rangeStatement(s)
	case *ast.ReturnStmt:
		f.returnStatement(s)
	case *ast.BranchStmt:
		isAlike := s.Tok == token.CONTINUE && f.continuable || s.Tok == token.BREAK && f.breakable
		if s.Label != nil || !isAlike {
			f.refuse(s.Pos(), "this %s", s.Tok)
		}
		f.line("%s;", s.Tok)
	default:
		f.refuse(s.Pos(), "this statement")
	}
}

// declaration passes over constants, as their values stand where they are used.
func (f *function) declaration(d *ast.GenDecl) {
	for k := 0; d.Tok != token.CONST && k < len(d.Specs); k++ {
		spec, isVariable := d.Specs[k].(*ast.ValueSpec)
		if !isVariable || spec.Values != nil {
			f.refuse(d.Pos(), "this declaration")
		}
		for _, name := range spec.Names {
			f.line("%s = %s;", f.declare(f.info.Defs[name]), f.zero(f.info.Defs[name].Type()))
		}
	}
}

func (f *function) assignment(s *ast.AssignStmt) {
	f.refuseOwn(s, slices.ContainsFunc(s.Rhs, f.isOwnAddress))
	var values []string
	switch {
	case s.Tok != token.ASSIGN && s.Tok != token.DEFINE:
		operator := s.Tok - token.ADD_ASSIGN + token.ADD
		place, operand := f.pure(s.Lhs[0]), f.expression(s.Rhs[0])
		values = append(values, f.operation(f.info.TypeOf(s.Lhs[0]), place, operator, operand))
	case len(s.Rhs) < len(s.Lhs):
		call, isCall := s.Rhs[0].(*ast.CallExpr)
		if !isCall {
			f.refuse(s.Pos(), "this assignment")
		}
		results := f.fresh("results")
		text, result := f.call(call)
		f.line("%s %s = %s;", result, results, text)
		for k := range s.Lhs {
			values = append(values, fmt.Sprint(results, ".r", k))
		}
	case len(s.Rhs) == 1:
		values = append(values, f.expression(s.Rhs[0]))
	default:
		for _, value := range s.Rhs {
			values = append(values, f.expression(value))
		}
	}
	f.assign(s, s.Lhs, values)
}

// assign works out all values and the places where they go, and only then writes them.
func (f *function) assign(s ast.Stmt, targets []ast.Expr, values []string) {
	var own, shared []string
	for k, target := range targets {
		name, _ := target.(*ast.Ident)
		if name != nil && name.Name == "_" {
			f.line("(void)%s;", values[k])
			continue
		}
		if name != nil && f.info.Defs[name] != nil {
			f.line("%s = %s;", f.declare(f.info.Defs[name]), values[k])
			continue
		}
		if name != nil && slices.Contains(f.counters, f.info.Uses[name]) {
			f.refuse(s.Pos(), "a change to the counter of a range")
		}
		t, place := f.info.TypeOf(target), f.pure(target)
		isIndirect, isShared := f.whereLies(target)
		f.writes = f.writes || isIndirect
		isShared = isShared && !f.apart
		if isShared || len(targets) > 1 {
			values[k] = f.keep(t, values[k])
		}
		if (isShared || len(targets) > 1) && name == nil {
			place = "*" + f.keep(types.NewPointer(t), "&"+place)
		}
		if isShared {
			shared = append(shared, place+" = "+values[k]+";")
		} else {
			own = append(own, place+" = "+values[k]+";")
		}
	}
	for _, write := range own {
		f.line("%s", write)
	}
	if shared != nil {
		f.sharesWrites = true
		f.parted(s, "if (lane_index() == 0)", func() { f.line("%s", strings.Join(shared, " ")) })
	}
}

// ifStatement leaves out a branch that a constant rules out, so that this may hold any Go.
func (f *function) ifStatement(s *ast.IfStmt) {
	f.statement(s.Init)
	switch known := f.knownValue(s.Cond); {
	case known != nil && constant.BoolVal(known):
		f.statement(s.Body)
	case known != nil:
		f.statement(s.Else)
	case f.laneCall(s.Cond, "IsFirst") != nil && s.Else == nil:
		f.parted(s, "if (lane_index() == 0)", func() { f.statement(s.Body) })
	default:
		f.block("if ("+f.expression(s.Cond)+")", func() { f.statement(s.Body) })
		if s.Else != nil {
			f.block("else", func() { f.statement(s.Else) })
		}
	}
}

// knownValue returns that of a condition which is constant, or begins with a constant that decides it; or nil.
func (f *function) knownValue(condition ast.Expr) constant.Value {
	if e, isBinary := condition.(*ast.BinaryExpr); isBinary && (e.Op == token.LAND || e.Op == token.LOR) {
		if first := f.knownValue(e.X); first != nil && constant.BoolVal(first) == (e.Op == token.LOR) {
			return first
		}
	}
	return f.info.Types[condition].Value
}

func (f *function) switchStatement(s *ast.SwitchStmt) {
	defer func(was bool) { f.breakable = was }(f.breakable)
	f.breakable = false
	f.statement(s.Init)
	tag, keyword := "", "if"
	if s.Tag != nil {
		tag = f.keep(f.info.TypeOf(s.Tag), f.expression(s.Tag)) + " == "
	}
	for k, clause := range s.Body.List {
		clause := clause.(*ast.CaseClause)
		var conditions []string
		for _, value := range clause.List {
			conditions = append(conditions, tag+f.expression(value))
		}
		head := keyword + " (" + strings.Join(conditions, " || ") + ")"
		if clause.List == nil {
			if head = "else"; k == 0 || k+1 < len(s.Body.List) {
				f.refuse(clause.Pos(), "a default that does not follow the cases")
			}
		}
		f.block(head, func() { f.statements(clause.Body) })
		keyword = "else if"
	}
}

func (f *function) loopBody(body *ast.BlockStmt) func() {
	return func() {
		breakable, continuable := f.breakable, f.continuable
		f.breakable, f.continuable = true, true
		f.statement(body)
		f.breakable, f.continuable = breakable, continuable
	}
}

func (f *function) forStatement(s *ast.ForStmt) {
	f.statement(s.Init)
	condition, first := "", len(f.lines)
	if s.Cond != nil {
		condition = f.expression(s.Cond)
	}
	f.statement(s.Post)
	if len(f.lines) > first+1 {
		f.refuse(s.Post.Pos(), "this after each turn of a loop")
	}
	post := strings.Trim(strings.Join(f.lines[first:], ""), " ;")
	f.lines = f.lines[:first]
	f.block(fmt.Sprintf("ROLLED for (; %s; %s)", condition, post), f.loopBody(s.Body))
}

func (f *function) rangeStatement(s *ast.RangeStmt) {
	t := f.info.TypeOf(s.X)
	if !isInteger(t) || s.Tok == token.ASSIGN {
		f.refuse(s.Pos(), "a range over anything but an integer")
	}
	bound, each, inStep := s.X, f.laneCall(s.X, "Each"), f.laneCall(s.X, "InStep")
	if call := cmp.Or(each, inStep); call != nil {
		bound = call.Args[0]
	}
	end := f.keep(t, f.expression(bound))
	var counter types.Object = types.NewVar(s.Pos(), nil, "turn", t)
	if s.Key != nil {
		counter = f.info.Defs[s.Key.(*ast.Ident)]
	}
	declared := f.declare(counter)
	f.counters = append(f.counters, counter)
	if inStep != nil {
		done := f.fresh("done")
		f.parted(s, fmt.Sprintf("ROLLED for (int32_t %s = 0; %[1]s < %s; %[1]s += LANES)", done, end), func() {
			f.line("%s = min_int32_t(%s + lane_index(), %s - 1);", declared, done, end)
			f.isLive = fmt.Sprintf("%s + lane_index() < %s", done, end)
			f.statement(s.Body)
			f.isLive = ""
		})
		return
	}
	if each != nil {
		head := fmt.Sprintf("ROLLED for (%s = lane_index(); %s < %s; %[2]s += LANES)", declared, f.names[counter], end)
		f.parted(s, head, f.loopBody(s.Body))
		return
	}
	head := fmt.Sprintf("ROLLED for (%s = 0; %s < %s; %[2]s++)", declared, f.names[counter], end)
	f.block(head, f.loopBody(s.Body))
}

func (f *function) returnStatement(s *ast.ReturnStmt) {
	switch {
	case !f.returnable || len(s.Results) != f.object.Signature().Results().Len():
		f.refuse(s.Pos(), "this return")
	case len(s.Results) > 1:
		f.line("return MAKE(%s){%s};", f.result, strings.Join(f.operands(s.Results...), ", "))
	default:
		f.line("%s;", strings.Join(append([]string{"return"}, f.operands(s.Results...)...), " "))
	}
}
