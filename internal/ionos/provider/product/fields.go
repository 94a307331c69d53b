package product

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

var locationForm = regexp.MustCompile(`^\s*[a-zA-Z]{2}/[a-zA-Z]{3}(/\d+)?\s*$`)

// Location is where an object of a regional service is. It picks the host, and is no property.
func Location(service *managed.Service) kit.Field {
	offered := strings.Join(service.Locations, ", ")
	check := tfkit.Text(func(location string) error {
		switch {
		case !locationForm.MatchString(location): // It becomes part of a host name.
			return errors.New("must be a location: one of " + offered)
		case !slices.Contains(service.Locations, service.Region(location)):
			return tfkit.Advice("is not known to have this product, which is in " + offered)
		}
		return nil
	})
	doc := fmt.Sprintf("Where it is. Default: `%s`.", service.Region(""))
	return kit.Aside(tfkit.String(doc).Optional().Replaces().Same(service.SameRegion).Check(tfkit.OrEmpty(check)))
}

// OwnLocation is the property that places an object of a service with one host. de/fra/2 reads back as de/fra.
func OwnLocation(service *managed.Service) kit.Field {
	return kit.LocationField().Same(service.SameRegion)
}

// EndpointLocation is the location of what belongs to such an object.
var EndpointLocation = kit.Aside(kit.LocationAttr)

// Needed is a required text.
func Needed(doc string) kit.Field { return kit.Text(doc).Required() }

// Word is an optional text whose letter case means nothing. The API says which values it takes.
func Word(doc string) kit.Field { return kit.Text(doc).Same(strings.EqualFold).OrNull() }

// Count is a required whole number.
func Count(doc string) kit.Field { return kit.Prop(tfkit.Int(doc).Required()) }

// Switch is a flag that the cloud sets if it is left out.
func Switch(doc string) kit.Field { return kit.Prop(tfkit.Bool(doc).OptionalComputed()) }

// Secret is a required text that no read shows.
func Secret(doc string) kit.Field { return Needed(doc).Sensitive().Unreadable() }

// List is an optional list whose order means nothing.
func List(doc string, member tfkit.Attr) kit.Field {
	return kit.Prop(tfkit.List(doc, member).Optional().Unordered().Unsorted())
}

// Shown is a text that the cloud sets, at a path of the answer.
func Shown(doc, property string) kit.Field { return kit.Output(tfkit.String(doc)).As(property) }

// Once is a secret that only the answer to the create holds. See [Kind.Issued].
func Once(doc string) tfkit.Attr {
	return tfkit.String(doc + " It is given once, and is empty after an import.").Secret()
}

// One is a block that must be given once, where the API has an object.
func One(doc string, nested kit.Fields) kit.Field { return kit.Block(doc, nested).Items(1, 1) }

// Range is an address with a prefix length.
func Range(doc string) kit.Field { return kit.Text(doc).Same(cloud.SameHost).OrNull() }

// InLAN adds a data center and a LAN to the fields of a connection.
func InLAN(lan string, more kit.Fields) kit.Fields {
	return more.With(kit.Fields{
		"datacenter_id": Needed("The data center.").RefersTo("ionoscloud_datacenter"),
		lan:             Needed("The id of a private LAN in it.").RefersTo("ionoscloud_lan"),
	})
}

// Window is when IONOS may do maintenance.
var Window = kit.Fields{
	"day_of_the_week": kit.Choice("The day.", kit.Weekdays...).Required(),
	"time":            TimeOfDay("When it starts, in UTC, such as `03:30:00`."),
}

// WindowBlock is a [Window] that the cloud chooses if it is left out.
var WindowBlock = kit.Block("When IONOS may do maintenance.", Window).CloudChosen()

// TimeOfDay is a required time, which reads back with or without a zone.
func TimeOfDay(doc string) kit.Field {
	return Needed(doc).Same(SameTime("15:4:5", "15:4:5Z07:00", "15:4"))
}

// SameTime compares two texts as times in any of the layouts.
func SameTime(layouts ...string) func(a, b string) bool {
	return func(a, b string) bool {
		x, okX := ParseTime(a, layouts)
		y, okY := ParseTime(b, layouts)
		return okX && okY && x.Equal(y)
	}
}

// ParseTime reads a time in the first layout that fits.
func ParseTime(text string, layouts []string) (time.Time, bool) {
	for _, layout := range layouts {
		if parsed, err := time.Parse(layout, strings.TrimSpace(text)); err == nil {
			return parsed, true
		}
	}
	return time.Time{}, false
}

// IsTime allows a time in any of the layouts.
func IsTime(layouts ...string) tfkit.Check {
	return tfkit.OrEmpty(tfkit.Text(func(text string) error {
		if _, ok := ParseTime(text, layouts); !ok {
			example := time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
			return errors.New("must be a time such as " + example.Format(layouts[0]))
		}
		return nil
	}))
}

// Moment is an optional point in time.
func Moment(doc string) kit.Field {
	return kit.Text(doc + " Such as `2030-01-02T03:04:05Z`.").OrNull().
		Same(SameTime(time.RFC3339)).Check(IsTime(time.RFC3339))
}
