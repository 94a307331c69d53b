package kernel

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// files holds the contents of a data directory by name.
type files map[string]string

func filesIn(t *testing.T, dir string) files {
	entries, err := os.ReadDir(dir)
	must(t, err)
	found := files{}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		must(t, err)
		found[entry.Name()] = string(content)
	}
	delete(found, lockFile)
	return found
}

func (f files) dir(t *testing.T) string {
	dir := t.TempDir()
	for name, content := range f {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

// saved returns the data of a simulator with some writes pending, as it is on disk when they are answered,
// and the same as a file of version 1.
func saved(t *testing.T, writes int) (current files, version1 string) {
	dir := t.TempDir()
	sim := start(t, Options{DataDir: dir})
	defer sim.Close()
	for range writes {
		ask(t, sim, "POST", "", "secret-token", "")
	}
	exported, err := sim.Export()
	must(t, err)
	return filesIn(t, dir), string(exported)
}

func TestAnsweredWritesOpenWhereverAKillCame(t *testing.T) {
	good, old := saved(t, 2)
	stale, _ := saved(t, 1)
	marker, db := good[DataFile], good[databaseFile]
	if strings.Contains(db+old, "secret-token") {
		t.Error("the data holds the token")
	}
	for name, left := range map[string]files{
		"after the answer":           good,
		"amid a start":               {DataFile: marker, databaseFile: db, databaseFile + unfinished: db[:5000]},
		"amid the first start":       {databaseFile: db},
		"before a migration":         {DataFile: old},
		"amid its database":          {DataFile: old, databaseFile + unfinished: db[:5000]},
		"after its database":         {DataFile: old, databaseFile: db, DataFile + unfinished: marker[:9]},
		"and an older Settle ran on": {DataFile: old, databaseFile: stale[databaseFile]},
	} {
		t.Run(name, func(t *testing.T) {
			options := Options{DataDir: left.dir(t)}
			must(t, start(t, options).Close())
			if after := filesIn(t, options.DataDir); len(after) != 2 || after[DataFile] != marker {
				t.Errorf("there are %d files, and %s is %s", len(after), DataFile, after[DataFile])
			}
			sim := start(t, options)
			defer sim.Close()
			must(t, sim.Advance(countDelay))
			wantCount(t, sim, "secret-token", 2)
		})
	}
}

// This is the text that release 4342527 refuses as newer.
func TestAnOlderSettleFindsNoDataToStartFrom(t *testing.T) {
	if good, _ := saved(t, 1); good[DataFile] != `{"format":"settle-sim","version":2}`+"\n" {
		t.Errorf("got %s", good[DataFile])
	}
}

func TestDamagedOrNewerDataIsRefusedUntouched(t *testing.T) {
	good, old := saved(t, 1)
	marker, db, page := good[DataFile], good[databaseFile], os.Getpagesize()
	alter := strings.NewReplacer(`"Count":0`, `"Count":7`).Replace
	with := func(database string) files { return files{DataFile: marker, databaseFile: database} }
	wrongShape := `{"format":"settle-sim","version":1,"sha256":"` + checksum([]byte("[]")) + `","data":[]}`
	for name, c := range map[string]struct {
		files
		want string
	}{
		"empty":              {files{DataFile: ""}, "is damaged"},
		"cut short":          {files{DataFile: old[:len(old)/2]}, "is damaged"},
		"altered":            {files{DataFile: alter(old)}, "checksum"},
		"other JSON":         {files{DataFile: `{"version": 4}`}, "not simulator data"},
		"wrong shape":        {files{DataFile: wrongShape}, "is damaged"},
		"newer":              {files{DataFile: strings.Replace(marker, "2", "3", 1), databaseFile: db}, "newer Settle"},
		"no database":        {files{DataFile: marker}, "cloud.db is damaged"},
		"empty database":     {with(""), "cloud.db is damaged"},
		"other database":     {with(old), "cloud.db is damaged"},
		"database cut short": {with(db[:2*page]), "cloud.db is damaged"},
		"pages wiped":        {with(db[:2*page] + strings.Repeat("\x00", len(db)-2*page)), "cloud.db is damaged"},
		"database altered":   {with(alter(db)), "checksum"},
	} {
		dir := c.dir(t)
		// The second try shows that the first let go of the lock.
		for range 2 {
			if _, err := New(Options{DataDir: dir}, counterCloud{}); err == nil ||
				!strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: got %v, want %q", name, err, c.want)
			}
		}
		if !maps.Equal(filesIn(t, dir), c.files) {
			t.Errorf("%s: the files were changed", name)
		}
	}
}

func TestTheWriteAfterAFailedOneMakesUpForIt(t *testing.T) {
	sim := start(t, Options{DataDir: t.TempDir()})
	defer sim.Close()
	must(t, sim.store.db.Close())
	if got := ask(t, sim, "POST", "", "a", ""); !strings.HasPrefix(got, "500 saving") {
		t.Errorf("got %q", got)
	}
	must(t, sim.CheckStored())
}

func TestAResetAndALongNameAreStored(t *testing.T) {
	sim := start(t, Options{DataDir: t.TempDir()})
	defer sim.Close()
	ask(t, sim, "POST", "", "a", "")
	for _, end := range []string{"a", "b"} {
		must(t, sim.SetAccess(strings.Repeat("/", 40_000)+end, AccessRead))
	}
	must(t, sim.CheckStored())
	must(t, sim.Reset())
	must(t, sim.CheckStored())
}

func TestTheCheckFindsAChangeThatTheStoreMissed(t *testing.T) {
	sim := start(t, Options{DataDir: t.TempDir()})
	defer sim.Close()
	ask(t, sim, "POST", "", "a", "")
	sim.journal.Reading(func() { sim.project(ProjectID("a")).access = AccessRead })
	if err := sim.CheckStored(); err == nil || !strings.Contains(err.Error(), `"access":"read"`) {
		t.Errorf("got %v", err)
	}
}

func TestDataHasOneWriter(t *testing.T) {
	options := Options{DataDir: t.TempDir()}
	first := start(t, options)
	if _, err := New(options, counterCloud{}); err == nil || !strings.Contains(err.Error(), "another simulator") {
		t.Errorf("got %v", err)
	}
	must(t, first.Close())
	must(t, start(t, options).Close())
}
