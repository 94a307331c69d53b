package check

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/sim/kernel"
)

// lateEffects is ample time, at speed 1, for whatever a cloud still does by itself.
const lateEffects = 30 * time.Minute

func (l *lifecycle) dismantle(ctx context.Context) error {
	err := l.phase("destroy", func(found *verdict) error {
		if l.sandbox == nil {
			found.note = "nothing was applied"
			return nil
		}
		state, err := l.state()
		if err != nil {
			return err
		}
		result, guards, err := l.unlessProtected(ctx, state, []string{"-destroy"})
		if err != nil {
			return err
		}
		if len(guards) > 0 {
			found.skipped = reasons(guards)
		} else if !found.failedWith(result.Errors) {
			found.note = engine.Summarise(result.Changes)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if l.lastPhaseSkipped() {
		return l.skip("nothing left", "there was no destroy")
	}
	return l.phase("nothing left", func(found *verdict) error {
		if err := l.server.Sim.Advance(l.options.Speed.Scale(lateEffects)); err != nil {
			return err
		}
		for _, object := range l.leftOver() {
			found.find(nameOf(object), "is still in the cloud after the destroy, with id %s", object.ID)
		}
		return nil
	})
}

func nameOf(object kernel.Object) string {
	if object.Name == "" {
		return strings.Join(append([]string{object.Kind}, object.Addresses...), " ")
	}
	return fmt.Sprintf("%s %q", object.Kind, object.Name)
}
