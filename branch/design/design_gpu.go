package main

import (
	_ "embed"

	"geotour/branch"
	"geotour/gpu"
)

//go:embed design.ptx
var ptx string

const kernel = "quote_designs"

// quoterOnCard gives each subset a block, and each price a thread.
type quoterOnCard struct {
	session *gpu.Session
	module  *gpu.Module
	args    []int64
	masks   gpu.Slice[uint32]
	quotes  gpu.Slice[quote]
}

func newQuoterOnCard(session *gpu.Session, p *problem) (*quoterOnCard, error) {
	module, err := session.Load(ptx, kernel)
	table := make([]figures, len(p.components)*mostAlternatives)
	for k, alternatives := range p.components {
		copy(table[k*mostAlternatives:], alternatives)
	}
	onCard, prices := gpu.Copy(session, table), gpu.Copy(session, p.prices)
	args := []int64{onCard.Arg(), int64(len(p.components)), p.mostCost, p.mostWeight, prices.Arg()}
	return &quoterOnCard{session: session, module: module, args: args}, err
}

func (q *quoterOnCard) quoteAll(parts []branch.Part[allowed, design], quotes []quote) {
	var masks []uint32
	for _, part := range parts {
		masks = append(masks, part.Subset...)
	}
	q.masks.Reserve(q.session, len(masks))
	q.quotes.Reserve(q.session, len(quotes))
	q.masks.Upload(masks)
	args := append([]int64{q.masks.Arg(), q.quotes.Arg()}, q.args...)
	q.module.Launch(kernel, len(parts), priceSteps*priceSteps, args...)
	q.quotes.Download(quotes)
}
