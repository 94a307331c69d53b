// Package takeover holds the tests that state passes between the official hcloud
// provider and Settle's, in both directions, with nothing to change.
package takeover
