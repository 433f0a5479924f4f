version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - lll
    - misspell
    - nilerr
    - rowserrcheck
    - unconvert
    - unparam
    - usetesting
  settings:
    lll:
      line-length: 139
  exclusions:
    presets:
      - std-error-handling
