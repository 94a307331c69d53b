package tfkit

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/settle/settle/internal/converge"
)

// What tfkit does for real resources is tested through them. These are the paths that none of them takes.

var thing = Schema{"id": String(""), "size": Int("").Required(), "secret": String("").Optional().Sensitive()}

func serve(t *testing.T, r Resource[int]) (tfprotov6.ProviderServer, tftypes.Type) {
	t.Helper()
	r.Name, r.Schema = "thing", thing
	server := Provider[int]{
		Name:      "test",
		Timeout:   1 << 40,
		Resources: []Resource[int]{r},
		Configure: func(Object, Report) (int, error) { return 0, nil },
	}.
		Server(Environment{Getenv: func(string) string { return "" }})
	schemas, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	if err == nil {
		_, err = server.ConfigureProvider(t.Context(),
			&tfprotov6.ConfigureProviderRequest{Config: &tfprotov6.DynamicValue{JSON: []byte("{}")}})
	}
	if err != nil {
		t.Fatal(err)
	}
	return server, schemas.ResourceSchemas["test_thing"].ValueType()
}

func create(t *testing.T, run func(context.Context, int, *Change) (Object, error)) (state Object, failure string) {
	t.Helper()
	server, typ := serve(t, Resource[int]{Create: run})
	all := thing.With(Schema{timeoutsBlock: Nested("", nil)})
	wire := func(object Object) *tfprotov6.DynamicValue {
		value, err := tfprotov6.NewDynamicValue(typ, all.encode(object, typ))
		if err != nil {
			t.Fatal(err)
		}
		return &value
	}
	config := Object{"size": int64(1), "secret": "hunter2"}
	resp, err := server.ApplyResourceChange(t.Context(), &tfprotov6.ApplyResourceChangeRequest{
		TypeName:     "test_thing",
		PriorState:   wire(nil),
		Config:       wire(config),
		PlannedState: wire(config.With(Object{"id": Unknown})),
	})
	if err != nil {
		t.Fatal(err)
	}
	value, err := resp.NewState.Unmarshal(typ)
	if err != nil {
		t.Fatal(err)
	}
	for _, diagnostic := range resp.Diagnostics {
		failure += diagnostic.Severity.String() + ": " + diagnostic.Detail
	}
	return thing.decode(value), failure
}

func TestAPanicKeepsTheObject(t *testing.T) {
	state, failure := create(t, func(ctx context.Context, _ int, _ *Change) (Object, error) {
		converge.Created(ctx, "7")
		panic("oops")
	})
	if state["id"] != "7" || !strings.Contains(failure, "bug in Settle") {
		t.Errorf("state %v, error %q", state, failure)
	}
}

func TestAFailureBeforeCreationLeavesNoState(t *testing.T) {
	state, failure := create(t, func(context.Context, int, *Change) (Object, error) { return nil, errors.New("no") })
	if state != nil || failure != "ERROR: No." {
		t.Errorf("state %v, error %q", state, failure)
	}
}

func TestWhatReadsBackDifferentIsAWarning(t *testing.T) {
	state, failure := create(t, func(context.Context, int, *Change) (Object, error) {
		return Object{"id": 7, "size": 2, "secret": "hunter3"}, nil
	})
	if state["id"] != "7" || state["size"] != int64(1) || !strings.Contains(failure, "size is 2, not 1") ||
		strings.Contains(failure, "hunter") || strings.Contains(failure, "ERROR") {
		t.Errorf("state %v, error %q", state, failure)
	}
}

func TestPrivateStateOfANewerVersionIsRefused(t *testing.T) {
	server, _ := serve(t, Resource[int]{Read: func(_ context.Context, _ int, state *State) (Object, error) {
		return Object{"size": map[bool]int{true: 2, false: 1}[state.Imported()]}, nil
	}})
	// The values are base64 of {"version":1,"imported":true,"links":null} and {"version":2}.
	for private, refused := range map[string]bool{
		"eyJ2ZXJzaW9uIjoxLCJpbXBvcnRlZCI6dHJ1ZSwibGlua3MiOm51bGx9": false, "eyJ2ZXJzaW9uIjoyfQ==": true,
	} {
		resp, err := server.ReadResource(t.Context(), &tfprotov6.ReadResourceRequest{
			TypeName:     "test_thing",
			Private:      []byte(`{"settle":"` + private + `"}`),
			CurrentState: &tfprotov6.DynamicValue{JSON: []byte(`{"id":"7","size":1}`)},
		})
		if err != nil ||
			refused != (len(resp.Diagnostics) == 1 && strings.Contains(resp.Diagnostics[0].Detail, "upgrade Settle")) {
			t.Errorf("%s: %v, %v", private, resp.Diagnostics, err)
		}
	}
}
