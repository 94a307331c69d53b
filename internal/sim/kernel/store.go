package kernel

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

// The data directory's format.
const (
	DataVersion = 1
	DataFile    = "cloud.json"

	dataFormat = "settle-sim"
	lockFile   = "cloud.lock"
)

// envelope lets a reader tell damaged and newer files from its own.
type envelope struct {
	Format  string          `json:"format"`
	Version int             `json:"version"`
	SHA256  string          `json:"sha256"`
	Data    json.RawMessage `json:"data"`
}

// store keeps one file, replaced whole, so a kill leaves the old or the new one.
type store struct {
	path string
	lock *flock.Flock

	mu sync.Mutex
	// written is how many of the simulator's changes the file holds.
	written uint64
	closed  bool
}

// openStore locks the directory and returns its data, or nil if it has none.
func openStore(dir string) (*store, []byte, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, nil, fmt.Errorf("creating the simulator's data directory: %w", err)
	}
	s := &store{path: filepath.Join(dir, DataFile), lock: flock.New(filepath.Join(dir, lockFile))}
	locked, err := s.lock.TryLock()
	if err != nil {
		return nil, nil, fmt.Errorf("locking %s: %w", dir, err)
	}
	if !locked {
		return nil, nil, fmt.Errorf("another simulator is using %s: stop it, or choose another directory", dir)
	}
	data, err := s.read()
	if err != nil {
		_ = s.close() // The reason for refusing the data matters more.
		return nil, nil, err
	}
	return s, data, nil
}

func (s *store) read() ([]byte, error) {
	content, err := os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading the simulator's data: %w", err)
	}
	var file envelope
	switch err := json.Unmarshal(content, &file); {
	case err != nil:
		return nil, s.damaged(err)
	case file.Format != dataFormat || file.Version < 1:
		return nil, s.damaged(errors.New("it is not simulator data"))
	case file.Version > DataVersion:
		return nil, fmt.Errorf(
			"%s is from a newer Settle (format %d, this one reads up to %d) and was left untouched: upgrade Settle",
			s.path, file.Version, DataVersion)
	case file.SHA256 != checksum(file.Data):
		return nil, s.damaged(errors.New("its checksum does not match"))
	}
	return file.Data, nil
}

func (s *store) damaged(cause error) error {
	return fmt.Errorf("%s is damaged (%w) and was left untouched: restore it, or move it away to start empty",
		s.path, cause)
}

// write stores a snapshot, unless the file holds that many changes already. So callers
// that queue behind one write share the next.
func (s *store) write(changes uint64, snapshot func() ([]byte, uint64, error)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.written >= changes {
		return nil
	}
	if s.closed {
		return errors.New("the simulator is shutting down")
	}
	data, covered, err := snapshot()
	if err == nil {
		err = s.replace(fmt.Appendf(
			nil, `{"format":%q,"version":%d,"sha256":%q,"data":%s}`+"\n", dataFormat, DataVersion, checksum(data), data,
		))
	}
	if err != nil {
		return fmt.Errorf("saving the simulator's data: %w", err)
	}
	s.written = covered
	return nil
}

func (s *store) replace(content []byte) error {
	next := s.path + ".new"
	file, err := os.OpenFile(next, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(next, s.path)
}

func (s *store) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	return s.lock.Unlock()
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
