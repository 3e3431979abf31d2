package column

import (
	"slices"
	"strings"
)

// quantity is what a word in a name says of a load.
type quantity struct{ dimension, unit string }

var quantities = func() map[string]quantity {
	all := map[string]quantity{}
	for q, words := range map[quantity]string{
		{dimension: "weight"}:                "weight weights mass gewicht",
		{dimension: "weight", unit: "kg"}:    "kg kgs kilos kilograms",
		{dimension: "weight", unit: "t"}:     "t tons tonnes",
		{dimension: "weight", unit: "lb"}:    "lb lbs pounds",
		{dimension: "volume"}:                "volume vol volumen",
		{dimension: "volume", unit: "m3"}:    "m3 cbm",
		{dimension: "volume", unit: "l"}:     "l litres liters",
		{dimension: "volume", unit: "gal"}:   "gal gallons",
		{dimension: "pallets", unit: "each"}: "pallet pallets",
	} {
		for word := range strings.FieldsSeq(words) {
			all[word] = q
		}
	}
	return all
}()

func quantityOf(name string) (q quantity) {
	for _, word := range Words(name) {
		if its, found := quantities[word]; found && q.unit == "" {
			q = its
		}
	}
	return q
}

// LoadsDiffer reports whether two names speak of loads that cannot be compared, such as kg and tonnes or weight and
// volume.
func LoadsDiffer(a, b string) bool {
	qa, qb := quantityOf(a), quantityOf(b)
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	return differ(qa.dimension, qb.dimension) || differ(qa.unit, qb.unit)
}

// IsOfKind reports whether a column may hold the demands for a kind of load, as weight_kg or weight do for kg.
func IsOfKind(column, kind string) bool {
	dimension := quantityOf(kind).dimension
	isAlike := dimension != "" && dimension == quantityOf(column).dimension ||
		slices.Contains(Words(column), Fold(kind))
	return isAlike && MayBeLoad(column) && !LoadsDiffer(column, kind) && !IsPickup(column)
}

// IsPickup reports whether a column's name speaks of what is taken on at a stop.
func IsPickup(column string) bool { return pickupWords.hasAny(Words(column)) }

var (
	demandWords   = wordsOf("demand demands load loads quantity quantities qty weight payload cargo bedarf menge")
	pickupWords   = wordsOf("pickup pickups")
	deliveryNames = wordsOf("delivery deliveries")
	loadWords     = wordsOf("pickup pickups parcels packages boxes crates cartons passengers pax")
	// countWords are loads in some tables, and in others describe the place.
	countWords = wordsOf(`seats people persons pupils students amount amounts size units items pieces orders delivery
		deliveries bins bags cases containers count t l`)
	// fillers may stand beside a word for the demand without changing its sense.
	fillers = wordsOf("delivery order total in units")
)

// IsDemand reports whether a column's name says that it holds what is to be delivered, like demand_kg or order_qty.
func IsDemand(column string) bool {
	words := Words(column)
	isOther := func(word string) bool { return !demandWords[word] && !fillers[word] && quantities[word] == quantity{} }
	return demandWords.hasAny(words) && !slices.ContainsFunc(words, isOther)
}

// IsDelivery reports whether a column has the name that VROOM gives to the demand.
func IsDelivery(column string) bool { return deliveryNames[Fold(column)] }

// SpeaksOfLoad reports whether a column's name leaves no doubt that its numbers are loads.
func SpeaksOfLoad(column string) bool {
	return !IsRecord(column) && !SpeaksOfTime(column) && slices.ContainsFunc(Words(column), func(word string) bool {
		return demandWords[word] || loadWords[word] || len(word) > 1 && quantities[word] != quantity{}
	})
}

// MayBeLoad reports whether a column's numbers are loads unless another column has those.
func MayBeLoad(column string) bool {
	return SpeaksOfLoad(column) || !IsRecord(column) && !SpeaksOfTime(column) && countWords.hasAny(Words(column))
}
