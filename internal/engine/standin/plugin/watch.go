package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"path"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"google.golang.org/grpc"
)

// Step is what the engine asks of a provider.
type Step string

// The steps that can be watched.
const (
	Configure Step = "configure"
	Read      Step = "read"
	Plan      Step = "plan"
	Apply     Step = "apply"
)

// Request is one of the engine's requests. Config and Prior are MessagePack.
type Request struct {
	Step          Step
	Type          string
	Config, Prior []byte
}

// Watcher sees each request before the provider does.
type Watcher func(context.Context, Request)

// FullServer is a provider with the protocol's optional parts.
type FullServer interface {
	tfprotov6.ProviderServer
	tfprotov6.ActionServer
	tfprotov6.ListResourceServer
}

// Watched puts a watcher in front of a provider in this process.
func Watched(server FullServer, watch Watcher) FullServer { return watched{server, watch} }

type watched struct {
	FullServer
	watch Watcher
}

func (w watched) ConfigureProvider(
	ctx context.Context, req *tfprotov6.ConfigureProviderRequest,
) (*tfprotov6.ConfigureProviderResponse, error) {
	w.watch(ctx, Request{Step: Configure, Config: req.Config.MsgPack})
	return w.FullServer.ConfigureProvider(ctx, req)
}

func (w watched) ReadDataSource(
	ctx context.Context, req *tfprotov6.ReadDataSourceRequest,
) (*tfprotov6.ReadDataSourceResponse, error) {
	w.watch(ctx, Request{Step: Read, Type: req.TypeName, Config: req.Config.MsgPack})
	return w.FullServer.ReadDataSource(ctx, req)
}

func (w watched) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	w.watch(ctx, Request{Plan, req.TypeName, req.Config.MsgPack, req.PriorState.MsgPack})
	return w.FullServer.PlanResourceChange(ctx, req)
}

func (w watched) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	w.watch(ctx, Request{Apply, req.TypeName, req.Config.MsgPack, req.PriorState.MsgPack})
	return w.FullServer.ApplyResourceChange(ctx, req)
}

// Relay puts a watcher in front of the child: it greets the engine in its place, and passes
// every message on until the child ends.
func (c *Child) Relay(stdout io.Writer, watch Watcher) error {
	address := "127.0.0.1:0"
	if c.greeting[2] == "unix" {
		address = c.greeting[3] + "r"
	}
	listener, err := net.Listen(c.greeting[2], address)
	if err != nil {
		return err
	}
	server := grpc.NewServer(grpc.ForceServerCodec(rawCodec{}), grpc.MaxRecvMsgSize(math.MaxInt32),
		grpc.UnknownServiceHandler(func(_ any, engine grpc.ServerStream) error { return c.forward(engine, watch) }))
	go func() { _ = server.Serve(listener) }() // It ends with the child.
	defer server.Stop()
	fmt.Fprintln(stdout, strings.Replace(strings.Join(c.greeting, "|"), c.greeting[3], listener.Addr().String(), 1))
	return c.cmd.Wait()
}

// forward passes on one call. In all that a provider serves, the engine sends a single message.
func (c *Child) forward(engine grpc.ServerStream, watch Watcher) error {
	ctx, message := engine.Context(), []byte(nil)
	method, _ := grpc.Method(ctx)
	if err := engine.RecvMsg(&message); err != nil {
		return err
	}
	if request, isWatched := requestOf(path.Base(method), message); isWatched {
		watch(ctx, request)
	}
	child, err := c.conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, method)
	if err == nil {
		err = child.SendMsg(&message)
	}
	if errors.Is(err, io.EOF) {
		err = nil // The answer tells why.
	}
	for err == nil {
		if err = child.RecvMsg(&message); err == nil {
			err = engine.SendMsg(&message)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func requestOf(method string, message []byte) (request Request, isWatched bool) {
	typeName := string(field(message, 1))
	switch method {
	case "Configure", "ConfigureProvider":
		return Request{Step: Configure, Config: packedValue(message, 2)}, true
	case "ReadDataSource":
		return Request{Step: Read, Type: typeName, Config: packedValue(message, 2)}, true
	case "PlanResourceChange":
		return Request{Plan, typeName, packedValue(message, 4), packedValue(message, 2)}, true
	case "ApplyResourceChange":
		return Request{Apply, typeName, packedValue(message, 4), packedValue(message, 2)}, true
	}
	return Request{}, false
}
