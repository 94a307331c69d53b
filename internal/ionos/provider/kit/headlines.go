package kit

import (
	"cmp"
)

// Headlines are how a search says that it failed. Scripts and test suites match
// on them, so they keep the key phrases that the official provider uses for each
// data source. The advice below a headline is free.
type Headlines struct {
	None, Many, Neither, Both, ByID string
	// Short is the noun in a mismatch between the id and another criterion.
	Short string
}

// Headlines returns the search's own headlines, and the usual ones for the rest.
func (s Search) Headlines() Headlines {
	return Headlines{
		None:    cmp.Or(s.Says.None, "no "+s.Noun+" found with the specified criteria:"),
		Many:    cmp.Or(s.Says.Many, "more than one "+s.Noun+" found with the specified criteria:"),
		Neither: cmp.Or(s.Says.Neither, "please provide either the "+s.Noun+" id or name"),
		Both:    cmp.Or(s.Says.Both, "id and name cannot be both specified in the same time"),
		ByID:    cmp.Or(s.Says.ByID, "an error occurred while fetching the "+s.Noun+" with ID"),
		Short:   cmp.Or(s.Says.Short, s.Noun),
	}
}

// ByName is the usual search: by id or by name.
func ByName(noun string) Search { return Search{By: []string{"name"}, Noun: noun} }

// ByNameOnly is for the data sources whose headline has no list of criteria.
func ByNameOnly(noun string) Search {
	s := ByName(noun)
	s.Says.None = "no " + noun + " found with the specified"
	s.Says.Many = "more than one " + noun + " found with the specified criteria"
	return s
}

// ByAnyOf is a search whose criteria may be combined, also with the id.
func ByAnyOf(noun string, names ...string) Search {
	return Search{By: names, Noun: noun, Combines: true, Says: Headlines{
		Neither: "either id, location or name must be set", ByID: "error getting " + noun + " with id",
	}}
}

// UpperCaseBoth is how some data sources spell [Headlines.Both].
const UpperCaseBoth = "ID and name cannot be both specified in the same time"
