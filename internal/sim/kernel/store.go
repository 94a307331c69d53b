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
	"go.etcd.io/bbolt"

	"github.com/settle/settle/internal/sim/records"
)

// The data directory's format. In version 1, DataFile held the data too. Now it holds only the version,
// which makes an older Settle refuse the directory.
const (
	DataVersion = 2
	DataFile    = "cloud.json"

	databaseFile = "cloud.db"
	dataFormat   = "settle-sim"
	lockFile     = "cloud.lock"
	// unfinished ends the name of a file until it is whole.
	unfinished = ".new"
)

var (
	errNotData  = errors.New("it is not simulator data")
	errChecksum = errors.New("its checksum does not match")
)

// envelope lets a reader tell damaged and newer files from its own.
type envelope struct {
	Format  string          `json:"format"`
	Version int             `json:"version"`
	SHA256  string          `json:"sha256,omitempty"`
	Data    json.RawMessage `json:"data,omitempty"`
}

// store keeps a data directory.
type store struct {
	dir  string
	lock *flock.Flock

	mu sync.Mutex
	// db is nil before the first write and after a failed one. The next write is then a whole one.
	db *bbolt.DB
	// written is how many of the simulator's changes the database holds.
	written uint64
	closed  bool
}

// openStore locks the directory, and hands its data to restore if it has any.
func openStore(dir string, restore func(data []byte) error) (*store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("creating the simulator's data directory: %w", err)
	}
	s := &store{dir: dir, lock: flock.New(filepath.Join(dir, lockFile))}
	locked, err := s.lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", dir, err)
	}
	if !locked {
		return nil, fmt.Errorf("another simulator is using %s: stop it, or choose another directory", dir)
	}
	if err := s.read(restore); err != nil {
		_ = s.close() // The reason for refusing the data matters more.
		return nil, err
	}
	return s, nil
}

func (s *store) path(file string) string { return filepath.Join(s.dir, file) }

func (s *store) read(restore func(data []byte) error) error {
	content, err := os.ReadFile(s.path(DataFile))
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(s.path(databaseFile)); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return s.readDatabase(restore) // The first start was interrupted.
	}
	if err != nil {
		return fmt.Errorf("reading the simulator's data: %w", err)
	}
	var file envelope
	switch err := json.Unmarshal(content, &file); {
	case err != nil:
		return s.damaged(DataFile, err)
	case file.Format != dataFormat || file.Version < 1:
		return s.damaged(DataFile, errNotData)
	case file.Version > DataVersion:
		return fmt.Errorf(
			"%s is from a newer Settle (format %d, this one reads up to %d) and was left untouched: upgrade Settle",
			s.path(DataFile), file.Version, DataVersion)
	case file.Version == DataVersion:
		return s.readDatabase(restore)
	case file.SHA256 != checksum(file.Data):
		return s.damaged(DataFile, errChecksum)
	}
	// A database beside version 1 is from an interrupted migration, and may be stale.
	return s.damaged(DataFile, restore(file.Data))
}

func (s *store) readDatabase(restore func(data []byte) error) error {
	data, err := readDatabase(s.path(databaseFile))
	if err == nil {
		err = restore(data)
	}
	return s.damaged(databaseFile, err)
}

// damaged is nil if the cause is.
func (s *store) damaged(file string, cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%s is damaged (%w) and was left untouched: restore it, or move %s away to start empty",
		s.path(file), cause, s.dir)
}

// collector returns all records or those that may have changed, and how many changes they cover.
type collector func(whole bool) ([]records.Record, uint64, error)

// write stores what has changed, unless the database holds that many changes already. So callers
// that queue behind one write share the next.
func (s *store) write(changes uint64, collect collector) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.written >= changes {
		return nil
	}
	if s.closed {
		return errors.New("the simulator is shutting down")
	}
	changed, covered, err := collect(s.db == nil)
	switch {
	case err != nil:
	case s.db == nil:
		err = s.writeWhole(changed)
	default:
		err = writeRecords(s.db, changed)
	}
	if err != nil {
		return fmt.Errorf("saving the simulator's data: %w", errors.Join(err, s.closeDatabase()))
	}
	s.written = covered
	return nil
}

// writeWhole replaces the database, and only then the file that may hold data of version 1.
func (s *store) writeWhole(all []records.Record) error {
	err := s.replace(databaseFile, func(path string) error {
		db, err := openDatabase(path)
		if err != nil {
			return err
		}
		return errors.Join(writeRecords(db, all), db.Close())
	})
	if err != nil {
		return err
	}
	err = s.replace(DataFile, func(path string) error {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		err = json.NewEncoder(file).Encode(envelope{Format: dataFormat, Version: DataVersion})
		return errors.Join(err, file.Sync(), file.Close())
	})
	if err == nil {
		s.db, err = openDatabase(s.path(databaseFile))
	}
	return err
}

// replace has a file made under another name, so that a kill leaves the old or the new one.
func (s *store) replace(file string, create func(path string) error) error {
	next := s.path(file + unfinished)
	if err := os.Remove(next); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := create(next); err != nil {
		return err
	}
	if err := os.Rename(next, s.path(file)); err != nil {
		return err
	}
	dir, err := os.Open(s.dir)
	if err != nil {
		return err
	}
	_ = dir.Sync() // It keeps the renames in order through a power cut, but not every system can do it.
	return dir.Close()
}

// stored returns the document that the open database holds.
func (s *store) stored() ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db == nil {
		return nil, errors.New("the database is not open")
	}
	return readRecords(s.db)
}

func (s *store) closeDatabase() (err error) {
	if s.db != nil {
		err, s.db = s.db.Close(), nil
	}
	return err
}

func (s *store) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	return errors.Join(s.closeDatabase(), s.lock.Unlock())
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
