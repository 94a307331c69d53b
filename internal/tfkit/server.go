package tfkit

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/settle/settle/internal/converge"
)

// Server returns the provider as the engine talks to it.
func (p Provider[C]) Server(environment Environment) tfprotov6.ProviderServer {
	h := &host[C]{Provider: p, environment: environment}
	h.run.Store(&Run{})
	server, _ := providerserver.NewProtocol6(h)().(fullServer)
	stored := map[string]bool{}
	for _, r := range p.Resources {
		stored[p.Name+"_"+r.Name] = r.Identity != nil
	}
	return lenientPlans{unstoredIdentities{lentContexts{server}, stored, new(sync.Map)}}
}

type fullServer interface {
	tfprotov6.ProviderServer
	tfprotov6.ActionServer
	tfprotov6.ListResourceServer
}

// lenientPlans asks the engine to accept a plan that keeps the state's spelling of
// a value where the configuration has another. Without that, state from the plugin
// SDK (0 for null, a digest for user_data) could not plan empty. Applies stay strict.
type lenientPlans struct{ fullServer }

func (s lenientPlans) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	resp, err := s.fullServer.PlanResourceChange(ctx, req)
	if resp != nil {
		resp.UnsafeToUseLegacyTypeSystem = true //nolint:staticcheck // There is no other way; go.mod pins the version.
	}
	return resp, err
}

// Serve runs a provider until the engine ends it.
func Serve(address string, server tfprotov6.ProviderServer) error {
	// A signal to the process group must not kill a create whose id only this
	// process knows. The engine gets it too, and asks for a stop.
	signal.Ignore(syscall.SIGTERM, syscall.SIGHUP)
	go exitAfterEngine()
	economise()
	return tf6server.Serve(address, func() tfprotov6.ProviderServer { return server })
}

// exitAfterEngine ends a provider whose engine was killed, since nothing else would.
// Operations are cancelled with the connection, and get time to restore what they must.
func exitAfterEngine() {
	for engine := os.Getppid(); os.Getppid() == engine; {
		time.Sleep(time.Second)
	}
	time.Sleep(converge.LingerLimit)
	os.Exit(1)
}
