package kit

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"github.com/google/uuid"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

var (
	IDAttr       = tfkit.String("The API's id.")
	LocationAttr = tfkit.String("Picks the endpoint from the IONOS config file, such as `de/fra`. " +
		"It does not place the object.").
		Optional().Local().Unreadable().Same(strings.EqualFold)
)

// IDField adds the id to the fields of a nested object.
var IDField = Fields{"id": Aside(tfkit.String("The API's id."))}

var (
	NameField  = Prop(tfkit.String("The name. It need not be unique.").Required().Check(tfkit.NotBlank))
	AnyText    = tfkit.String("")
	AnyAddress = tfkit.String("").Same(cloud.SameHost).Check(IsAddress)
	IsMAC      = tfkit.OrEmpty(tfkit.Matching(`^[0-9a-fA-F]{2}(:[0-9a-fA-F]{2}){5}$`,
		"must be a MAC address such as 02:01:0a:0b:0c:0d"))

	AllowReplace = Aside(tfkit.Bool("Lets a change that the API cannot make in place replace the object, " +
		"and lose its data. Without it, such a plan fails.").
		Default(false).Local().Unreadable())
)

// IsID allows a UUID, or for a LAN its number.
func IsID(name string) tfkit.Check {
	return tfkit.Text(func(text string) error {
		switch {
		case strings.TrimSpace(text) == "":
			return fmt.Errorf("is not an id:\n  expected %s to not be an empty string or whitespace", name)
		case name != "lan_id" && uuid.Validate(text) != nil:
			return fmt.Errorf("is not an id:\n  expected %s to be a valid UUID", name)
		}
		return nil
	})
}

// IsAddress allows an IP address or a range.
func IsAddress(value any) error {
	text, _ := value.(string)
	if _, ok := tfkit.ParseRange(text); !ok {
		return errors.New("must be an IP address or a range such as 10.0.0.0/24")
	}
	return nil
}

// IsIPv4 allows an IPv4 address in the named attribute.
func IsIPv4(name string) tfkit.Check {
	return tfkit.Text(func(text string) error {
		if address, err := netip.ParseAddr(text); err != nil || !address.Is4() {
			return fmt.Errorf("is not an address:\n  expected %s to contain a valid IPv4 address", name)
		}
		return nil
	})
}

// MultipleOf allows the multiples of a number.
func MultipleOf(step int64) tfkit.Check {
	return func(value any) error {
		if number, _ := value.(int64); number%step != 0 {
			return fmt.Errorf("must be a multiple of %d", step)
		}
		return nil
	}
}

// Address is a required IP address or range.
func Address(doc string) Field {
	return Prop(tfkit.String(doc).Required().Same(cloud.SameHost).Check(IsAddress))
}

// LANNumber is the required id of a LAN in the same data center.
func LANNumber(doc string) Field {
	return Number(doc, 1, 1<<31-1).Required().RefersTo("ionoscloud_lan")
}

// DerivedID is the id of an object that has none in the API. It equals the one in the official provider's state.
func DerivedID(name string) string {
	return uuid.NewSHA1(uuid.MustParse("301385fc-0c13-5dc5-9618-a4b3080f76fe"), []byte(name)).String()
}

// Weekdays are spelled as the APIs have them.
var Weekdays = []string{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"}

// ServerTypes are the resources that a server's id may belong to.
var ServerTypes = []string{
	"ionoscloud_server", "ionoscloud_vcpu_server", "ionoscloud_cube_server", "ionoscloud_gpu_server",
}

// LocationField is the location of an object that has one of its own.
func LocationField() Field {
	f := Fixed(tfkit.String("Where it is, such as `de/fra`.").Required().Same(strings.EqualFold))
	f.Send = func(value any) any { text, _ := value.(string); return strings.ToLower(text) }
	return f
}
