// Package check takes configurations through their whole lifecycle on the simulator, and
// reports what did not hold.
package check

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/engine/standin/given"
)

// Subject is a directory to check: one configuration, or a case of numbered versions.
type Subject struct {
	Dir      string
	isCase   bool
	versions []version
}

type version struct {
	dir string
	// label is the version's number in a case, and else empty.
	label  string
	expect expectation
	given  given.File
}

// LoadSubject reads a directory far enough to refuse what is plainly wrong with it.
// Given values come from givenFile, or else from settle.hcl in the version or in its case.
func LoadSubject(dir, givenFile string) (Subject, error) {
	subject := Subject{Dir: dir, versions: []version{{dir: dir}}}
	err := config.Require(dir)
	if errors.Is(err, config.ErrNoConfig) {
		subject.versions, err = numberedVersions(dir)
	}
	if err != nil {
		return Subject{}, err
	}
	subject.isCase = subject.versions[0].label != ""
	for i, v := range subject.versions {
		if subject.versions[i].expect, err = readExpectation(filepath.Join(v.dir, expectFile)); err != nil {
			return Subject{}, err
		}
		if subject.versions[i].given, err = given.Find(givenFile, v.dir, dir); err != nil {
			return Subject{}, err
		}
	}
	return subject, nil
}

func numberedVersions(dir string) ([]version, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	byNumber := map[int]string{}
	for _, entry := range entries {
		number, err := strconv.Atoi(entry.Name())
		if info, statErr := os.Stat(filepath.Join(dir, entry.Name())); err != nil || statErr != nil || !info.IsDir() {
			continue
		}
		if other, taken := byNumber[number]; taken {
			return nil, fmt.Errorf("the case %s has both %s/ and %s/: give each version its own number", dir,
				other, entry.Name())
		}
		byNumber[number] = entry.Name()
	}
	if len(byNumber) == 0 {
		return nil, fmt.Errorf("the directory %s %w, and no version 1/ of a case", dir, config.ErrNoConfig)
	}
	var versions []version
	for number := 1; number <= len(byNumber); number++ {
		name, found := byNumber[number]
		if !found {
			return nil, fmt.Errorf("the case %s has no version %d/: number the versions from 1, with no gap",
				dir, number)
		}
		v := version{dir: filepath.Join(dir, name), label: strconv.Itoa(number)}
		if err := config.Require(v.dir); err != nil {
			return nil, err
		}
		versions = append(versions, v)
	}
	if _, err := os.Stat(filepath.Join(dir, expectFile)); err == nil {
		return nil, fmt.Errorf("%s belongs in the version that it is about, such as %s",
			filepath.Join(dir, expectFile), versions[0].dir)
	}
	return versions, nil
}

// phase names one of the version's phases.
func (v version) phase(name string) string {
	if v.label == "" {
		return name
	}
	return v.label + ": " + name
}
