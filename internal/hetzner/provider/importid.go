package provider

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/hetzner/cloud"
)

// splitID reads an import id that is a number, a separator and a rest. Form shows it to the user.
func splitID(id, separator, form string) (int64, string, error) {
	head, rest, _ := strings.Cut(id, separator)
	number, err := strconv.ParseInt(head, 10, 64)
	if err != nil || number <= 0 || rest == "" {
		return 0, "", badID(id, form)
	}
	return number, rest, nil
}

// splitIDs reads an import id of two numbers.
func splitIDs(id, separator, form string) (int64, int64, error) {
	first, rest, err := splitID(id, separator, form)
	if err != nil {
		return 0, 0, err
	}
	second, err := parseID(rest, form)
	if err != nil {
		return 0, 0, badID(id, form)
	}
	return first, second, nil
}

func parseID(id, form string) (int64, error) {
	number, err := strconv.ParseInt(id, 10, 64)
	if err != nil || number <= 0 {
		return 0, badID(id, form)
	}
	return number, nil
}

func badID(id, form string) error { return fmt.Errorf("the id %q does not have the form %s", id, form) }

// ownedBy imports a link whose id is that of the object in an argument.
func ownedBy(argument string) func(context.Context, *cloud.Client, string) (object, error) {
	return func(_ context.Context, _ *cloud.Client, id string) (object, error) {
		number, err := parseID(id, strings.ToUpper(argument))
		return object{"id": number, argument: number}, err
	}
}

// importParts reads an id that is some arguments joined by slashes.
func importParts(names ...string) func(context.Context, *cloud.Client, string) (object, error) {
	return func(_ context.Context, _ *cloud.Client, id string) (object, error) {
		identity, parts := object{}, strings.SplitN(id, "/", len(names))
		for i, name := range names {
			if len(parts) < len(names) || parts[i] == "" {
				return nil, badID(id, strings.ToUpper(strings.Join(names, "/")))
			}
			identity[name] = parts[i]
		}
		return identity, nil
	}
}
