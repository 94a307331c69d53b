package kit

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/tfkit"
)

// SplitID reads an import id that is a number, a separator and a rest. Form shows it to the user.
func SplitID(id, separator, form string) (int64, string, error) {
	head, rest, _ := strings.Cut(id, separator)
	number, err := strconv.ParseInt(head, 10, 64)
	if err != nil || number <= 0 || rest == "" {
		return 0, "", BadID(id, form)
	}
	return number, rest, nil
}

// SplitIDs reads an import id of two numbers.
func SplitIDs(id, separator, form string) (int64, int64, error) {
	first, rest, err := SplitID(id, separator, form)
	if err != nil {
		return 0, 0, err
	}
	second, err := ParseID(rest, form)
	if err != nil {
		return 0, 0, BadID(id, form)
	}
	return first, second, nil
}

// ParseID reads an import id that is one number.
func ParseID(id, form string) (int64, error) {
	number, err := strconv.ParseInt(id, 10, 64)
	if err != nil || number <= 0 {
		return 0, BadID(id, form)
	}
	return number, nil
}

// BadID is the error for an import id that does not have a form.
func BadID(id, form string) error { return fmt.Errorf("the id %q does not have the form %s", id, form) }

// ImportOwnedBy imports a link whose id is that of the object in an argument.
func ImportOwnedBy(argument, id string) (tfkit.Object, error) {
	number, err := ParseID(id, strings.ToUpper(argument))
	return tfkit.Object{"id": number, argument: number}, err
}

// ImportParts reads an id that is some arguments joined by slashes.
func ImportParts(id string, names ...string) (tfkit.Object, error) {
	identity, parts := tfkit.Object{}, strings.SplitN(id, "/", len(names))
	for i, name := range names {
		if len(parts) < len(names) || parts[i] == "" {
			return nil, BadID(id, strings.ToUpper(strings.Join(names, "/")))
		}
		identity[name] = parts[i]
	}
	return identity, nil
}
