// Package access says who may do what: people, by their sessions and roles, and
// programs, by their tokens and scopes. Of a secret it keeps only a digest.
package access

import "crypto/sha256"

func digest(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}
