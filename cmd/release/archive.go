package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"testing/fstest"
	"time"
)

// archive packs a build in the platform's usual way. The files' time is fixed, so
// that the same source gives the same checksum.
func archive(system string, binary, licence []byte) (extension string, content []byte, err error) {
	modified, name := time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC), "settle"
	if system == "windows" {
		name += ".exe"
	}
	files := fstest.MapFS{
		name:      {Data: binary, Mode: 0o755, ModTime: modified},
		"LICENSE": {Data: licence, Mode: 0o644, ModTime: modified},
	}
	var packed bytes.Buffer
	if system == "windows" {
		writer := zip.NewWriter(&packed)
		err = errors.Join(writer.AddFS(files), writer.Close())
		return ".zip", packed.Bytes(), err
	}
	compressor := gzip.NewWriter(&packed)
	writer := tar.NewWriter(compressor)
	err = errors.Join(writer.AddFS(files), writer.Close(), compressor.Close())
	return ".tar.gz", packed.Bytes(), err
}
