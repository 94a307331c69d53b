package plugin

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/encoding/protowire"
)

// Child is another provider's program, started with the environment that the engine gave this one.
// Protocols 5 and 6 number the fields that matter here alike, so its messages stay bytes.
type Child struct {
	cmd  *exec.Cmd
	conn *grpc.ClientConn
	// greeting holds the fields of its first line: two versions, the network, the address and more.
	greeting []string
}

// Start runs a provider and connects to it. The engine must have its plugins' TLS turned off.
func Start(program string) (*Child, error) {
	c := &Child{cmd: exec.Command(program)}
	c.cmd.Stderr = os.Stderr
	stdout, err := c.cmd.StdoutPipe()
	if err == nil {
		err = c.cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	lines := bufio.NewReader(stdout)
	line, _ := lines.ReadString('\n') // A short line is refused next.
	if c.greeting = strings.Split(strings.TrimSpace(line), "|"); len(c.greeting) < 5 {
		c.Kill()
		return nil, fmt.Errorf("%s is no provider: it printed %.200q", program, line)
	}
	go func() { _, _ = io.Copy(io.Discard, lines) }()
	target := c.greeting[3]
	if c.greeting[2] == "unix" {
		target = "unix:" + target
	}
	c.conn, err = grpc.NewClient(target, grpc.WithNoProxy(), grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.ForceCodec(rawCodec{}), grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	return c, err
}

// Kill ends the program, and takes its socket away.
func (c *Child) Kill() {
	_ = c.cmd.Process.Kill() // It may have ended.
	if len(c.greeting) > 3 && c.greeting[2] == "unix" {
		_ = os.Remove(c.greeting[3])
	}
}

// Call runs one of the provider's functions.
func (c *Child) Call(ctx context.Context, name string, f Function, arguments []cty.Value) (cty.Value, error) {
	request := withField(nil, 1, []byte(name))
	for i, argument := range arguments {
		packed, err := msgpack.Marshal(argument, f.ParameterType(i))
		if err != nil {
			return cty.NilVal, err
		}
		request = withField(request, 2, withField(nil, 1, packed))
	}
	var response []byte
	if err := c.conn.Invoke(ctx, "/tfplugin"+c.greeting[1]+".Provider/CallFunction", &request, &response); err != nil {
		return cty.NilVal, err
	}
	if refusal := field(response, 2); refusal != nil {
		return cty.NilVal, errors.New(string(field(refusal, 1)))
	}
	return msgpack.Unmarshal(packedValue(response, 1), f.Signature.ReturnType)
}

func withField(message []byte, number protowire.Number, content []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, number, protowire.BytesType), content)
}

// field returns a text or a nested message, or nil.
func field(message []byte, wanted protowire.Number) []byte {
	for {
		number, kind, length := protowire.ConsumeField(message)
		if length < 0 {
			return nil
		}
		if number == wanted && kind == protowire.BytesType {
			content, _ := protowire.ConsumeBytes(message[protowire.SizeTag(number):])
			return content
		}
		message = message[length:]
	}
}

// packedValue is the MessagePack in a field of the type DynamicValue.
func packedValue(message []byte, number protowire.Number) []byte {
	return field(field(message, number), 1)
}

// rawCodec leaves messages as they are. It is only ever given a *[]byte.
type rawCodec struct{}

func (rawCodec) Name() string { return "proto" }

func (rawCodec) Marshal(v any) ([]byte, error) { return *v.(*[]byte), nil }

func (rawCodec) Unmarshal(data []byte, v any) error {
	*v.(*[]byte) = append([]byte{}, data...)
	return nil
}
