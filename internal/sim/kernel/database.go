package kernel

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"go.etcd.io/bbolt"

	"github.com/settle/settle/internal/sim/records"
)

// The database has one bucket of records, and one with the sum of their checksums, since bbolt checks no contents.
const (
	recordsBucket = "records"
	checksBucket  = "checks"
	sumKey        = "sum"

	// In a key, a longer name gives way to its digest.
	longestName = 20
	digestBytes = 12
)

// openDatabase leaves the list of free pages unwritten, as it would make each write cost more in a larger file.
func openDatabase(path string) (*bbolt.DB, error) {
	return bbolt.Open(path, 0o600, &bbolt.Options{NoFreelistSync: true, FreelistType: bbolt.FreelistMapType})
}

// keyOf is short, which keeps the tree flat, and close to the keys of a record's neighbours.
func keyOf(record records.Record) (key []byte) {
	for name := range strings.SplitSeq(record.Path, "/") {
		if len(name) > longestName {
			sum := sha256.Sum256([]byte(name))
			name = string(sum[:digestBytes])
		}
		key = append(append(key, name...), '/')
	}
	return key
}

// writeRecords commits the records as one transaction. Each value is a path, a line break and the data.
func writeRecords(db *bbolt.DB, changed []records.Record) error {
	byKey := make(map[string]records.Record, len(changed))
	for _, record := range changed {
		byKey[string(keyOf(record))] = record
	}
	return db.Update(func(tx *bbolt.Tx) error {
		bucket, err := tx.CreateBucketIfNotExists([]byte(recordsBucket))
		checks, checksErr := tx.CreateBucketIfNotExists([]byte(checksBucket))
		if err := errors.Join(err, checksErr); err != nil {
			return err
		}
		sum, _ := binary.Uvarint(checks.Get([]byte(sumKey)))   // A new file has none, which reads as 0.
		for _, name := range slices.Sorted(maps.Keys(byKey)) { // In any other order, many writes take bbolt long.
			record, key, value := byKey[name], []byte(name), []byte(nil)
			if record.Data != nil {
				value = append([]byte(record.Path+"\n"), record.Data...)
			}
			old := bucket.Get(key)
			sum += uint64(crc32.ChecksumIEEE(value)) - uint64(crc32.ChecksumIEEE(old))
			switch {
			case bytes.Equal(old, value):
			case value == nil:
				err = bucket.Delete(key)
			default:
				err = bucket.Put(key, value)
			}
			if err != nil {
				return err
			}
		}
		return checks.Put([]byte(sumKey), binary.AppendUvarint(nil, sum))
	})
}

// readDatabase returns the document in a file, and writes nothing to it.
func readDatabase(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() == 0 { // bbolt would take it for a new one.
		return nil, errors.New("it is empty")
	}
	db, err := bbolt.Open(path, 0, &bbolt.Options{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	defer db.Close()
	return readRecords(db)
}

func readRecords(db *bbolt.DB) (document []byte, err error) {
	// bbolt trusts its pages, so damage can lead it outside the file.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a page cannot be read: %v", cause)
		}
	}()
	var all []records.Record
	err = db.View(func(tx *bbolt.Tx) error {
		bucket, checks := tx.Bucket([]byte(recordsBucket)), tx.Bucket([]byte(checksBucket))
		if bucket == nil || checks == nil {
			return errNotData
		}
		sum, _ := binary.Uvarint(checks.Get([]byte(sumKey))) // One that does not parse matches nothing.
		err := bucket.ForEach(func(_, value []byte) error {
			sum -= uint64(crc32.ChecksumIEEE(value))
			path, data, _ := bytes.Cut(value, []byte("\n"))
			all = append(all, records.Record{Path: string(path), Data: bytes.Clone(data)})
			return nil
		})
		if sum != 0 || len(all) == 0 {
			return errChecksum
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return records.Join(all)
}
