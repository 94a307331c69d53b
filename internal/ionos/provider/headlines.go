package provider

import "cmp"

// headlines are how a search says that it failed. Scripts and test suites match
// on them, so they keep the key phrases that the official provider uses for each
// data source. The advice below a headline is free.
type headlines struct {
	none, many, neither, both, byID string
	// short is the noun in a mismatch between the id and another criterion.
	short string
}

func (s search) headlines() headlines {
	return headlines{
		none:    cmp.Or(s.says.none, "no "+s.noun+" found with the specified criteria:"),
		many:    cmp.Or(s.says.many, "more than one "+s.noun+" found with the specified criteria:"),
		neither: cmp.Or(s.says.neither, "please provide either the "+s.noun+" id or name"),
		both:    cmp.Or(s.says.both, "id and name cannot be both specified in the same time"),
		byID:    cmp.Or(s.says.byID, "an error occurred while fetching the "+s.noun+" with ID"),
		short:   cmp.Or(s.says.short, s.noun),
	}
}

func byName(noun string) search { return search{by: []string{"name"}, noun: noun} }

// byNameOnly is for the data sources whose headline has no list of criteria.
func byNameOnly(noun string) search {
	s := byName(noun)
	s.says.none, s.says.many = "no "+noun+" found with the specified", "more than one "+noun+" found with the specified criteria"
	return s
}

func byAnyOf(noun string, names ...string) search {
	return search{by: names, noun: noun, combines: true, says: headlines{
		neither: "either id, location or name must be set", byID: "error getting " + noun + " with id",
	}}
}

const upperCaseBoth = "ID and name cannot be both specified in the same time"
