package check

import "github.com/settle/settle/internal/providers"

// ImportID forms a resource's import id from its attributes, if it can be imported.
func ImportID(resourceType string, attribute func(name string) string) (id string, importable bool) {
	declared, _ := providers.Resource(resourceType)
	if declared.ImportID == nil {
		return "", false
	}
	return declared.ImportID(attribute), true
}
