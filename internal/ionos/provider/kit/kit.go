// Package kit is what the IONOS resources are built from. A [Kind] is a path and a table of [Fields], from
// which a resource's schema, operations, list and data source follow. It knows no resource's code.
package kit

import (
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/tfkit"
)

type (
	// Resource declares a resource of the ionoscloud provider.
	Resource = tfkit.Resource[*access.Account]
	// DataSource declares one of its data sources.
	DataSource = tfkit.DataSource[*access.Account]
)
