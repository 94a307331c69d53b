package provider

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

var (
	sameFold = strings.EqualFold

	nameField = prop(tfkit.String("The name. It need not be unique.").Required().Check(tfkit.NotBlank))
	idList    = tfkit.String("")
	hostList  = tfkit.String("").Same(cloud.SameHost).Check(isAddress)
	isMAC     = tfkit.OrEmpty(tfkit.Matching(`^[0-9a-fA-F]{2}(:[0-9a-fA-F]{2}){5}$`, "must be a MAC address such as 02:01:0a:0b:0c:0d"))

	allowReplace = aside(tfkit.Bool("Lets a change that the API cannot make in place replace the object, and lose its data. Without it, such a plan fails.").
			Default(false).Local().Unreadable())
)

// isID allows a UUID, or for a LAN its number.
func isID(name string) tfkit.Check {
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

// isAddress allows an IP address or a range.
func isAddress(value any) error {
	text, _ := value.(string)
	if _, ok := tfkit.ParseRange(text); !ok {
		return errors.New("must be an IP address or a range such as 10.0.0.0/24")
	}
	return nil
}

func isIPv4(name string) tfkit.Check {
	return tfkit.Text(func(text string) error {
		if address, err := netip.ParseAddr(text); err != nil || !address.Is4() {
			return fmt.Errorf("is not an address:\n  expected %s to contain a valid IPv4 address", name)
		}
		return nil
	})
}

func multipleOf(step int64) tfkit.Check {
	return func(value any) error {
		if number, _ := value.(int64); number%step != 0 {
			return fmt.Errorf("must be a multiple of %d", step)
		}
		return nil
	}
}

func address(doc string) field {
	return prop(tfkit.String(doc).Required().Same(cloud.SameHost).Check(isAddress))
}

func lanNumber(doc string) field { return number(doc, 1, 1<<31-1).required() }

// guardReplacement fails a plan that would replace an object with data on it
// because of one of the attributes, unless allow_replace is set.
func guardReplacement(change *tfkit.Change, changed ...string) {
	if change.Creating() || change.Bool("allow_replace") {
		return
	}
	for _, name := range changed {
		change.Fail("", name+" attribute is immutable",
			"The API cannot change %s of an existing object. Undo the change, or set allow_replace = true to delete the object, with its data, and make a new one.", name)
	}
}

// changedAmong lists those of the attributes that the plan changes.
func changedAmong(change *tfkit.Change, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, exists := change.Object[name]
		return !exists || !change.Changed(name)
	})
}

// conflict fails a configuration that sets more than one of the attributes.
func conflict(change *tfkit.Change, names ...string) {
	set := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !tfkit.Given(change.Config[name]) })
	if len(set) > 1 {
		change.Fail(set[0], "Conflicting configuration arguments", "%q: conflicts with %s. Set only one of them.", set[0], set[1])
	}
}
