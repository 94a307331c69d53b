package ionos

import "github.com/settle/settle/internal/sim/ionos/wire"

type (
	object = wire.Object
	props  = wire.Props
)
