version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - misspell
    - nolintlint
    - unconvert
    - usestdlibvars
  exclusions:
    presets:
      - std-error-handling
    rules:
      # The linter does not see calls through a generic interface.
      - linters: [unused]
        path: internal/hetzner/cloud/(step|ensure)\.go
        text: \.(apply|sent|done|takeUnlessDone) is unused
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
