// Package takeover holds the tests that state passes between the official
// providers and Settle's, in both directions, with nothing to change.
package takeover
