package converge

import (
	"context"
	"fmt"
	"sync"
)

// Memo keeps answers that do not change, such as catalogues. Concurrent callers
// share one fetch, and failures are not kept. The zero value is ready.
type Memo[K comparable, V any] struct {
	locks  Locks
	values sync.Map
}

// Get returns the value for a key, fetching it if this is the first call.
func (m *Memo[K, V]) Get(ctx context.Context, key K, fetch func(context.Context) (V, error)) (V, error) {
	value, found := m.Peek(key)
	if found {
		return value, nil
	}
	err := m.locks.Hold(ctx, func(ctx context.Context) (err error) {
		if value, found = m.Peek(key); found {
			return nil
		}
		if value, err = fetch(ctx); err == nil {
			m.Put(key, value)
		}
		return err
	}, fmt.Sprint("the read of ", key))
	return value, err
}

// Peek returns the value for a key if it is known.
func (m *Memo[K, V]) Peek(key K) (V, bool) {
	stored, found := m.values.Load(key)
	value, _ := stored.(V)
	return value, found
}

// Put keeps a value that came by another way.
func (m *Memo[K, V]) Put(key K, value V) { m.values.Store(key, value) }
