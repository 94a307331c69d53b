package tfkit

import (
	"context"
	"os"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// economise suits the process to a provider's life, which is mostly waiting, beside an engine that needs the machine.
func economise() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
	// The SDK traces every call unless told not to, and the engine drops that unless asked for a log.
	if os.Getenv("TF_LOG")+os.Getenv("TF_LOG_PROVIDER") != "" {
		return
	}
	for _, name := range []string{"TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_FRAMEWORK"} {
		if os.Getenv(name) == "" {
			_ = os.Setenv(name, "off") // The name is valid.
		}
	}
}

// lentContexts takes back the context of each call that is made for every resource. The framework
// holds on to all of them until the process ends, each with 15 kB of loggers.
type lentContexts struct{ fullServer }

// loan is a context for as long as a call lasts, and an ended one with no values after that.
type loan struct {
	current atomic.Pointer[context.Context]
}

func (l *loan) Deadline() (time.Time, bool) { return (*l.current.Load()).Deadline() }
func (l *loan) Done() <-chan struct{}       { return (*l.current.Load()).Done() }
func (l *loan) Err() error                  { return (*l.current.Load()).Err() }
func (l *loan) Value(key any) any           { return (*l.current.Load()).Value(key) }

func lend[Request, Response any](
	ctx context.Context, call func(context.Context, Request) (Response, error), request Request,
) (Response, error) {
	ended, end := context.WithCancel(context.Background())
	end()
	lent := &loan{}
	lent.current.Store(&ctx)
	defer lent.current.Store(&ended)
	return call(lent, request)
}

func (s lentContexts) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return lend(ctx, s.fullServer.ValidateResourceConfig, req)
}

func (s lentContexts) UpgradeResourceState(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return lend(ctx, s.fullServer.UpgradeResourceState, req)
}

func (s lentContexts) ReadResource(
	ctx context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	return lend(ctx, s.fullServer.ReadResource, req)
}

func (s lentContexts) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	return lend(ctx, s.fullServer.PlanResourceChange, req)
}

func (s lentContexts) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	return lend(ctx, s.fullServer.ApplyResourceChange, req)
}
