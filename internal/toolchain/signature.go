package toolchain

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	pgperrors "github.com/ProtonMail/go-crypto/openpgp/errors"
)

type signingKey struct {
	Armor string `json:"ascii_armor"`
}

// checkSignature verifies a detached signature by any of the keys. Like the
// engines it accepts a key that has expired: old releases are never signed anew.
func checkSignature(keys []signingKey, document, signature []byte) error {
	failure := pgperrors.ErrUnknownIssuer
	for _, key := range keys {
		ring, err := openpgp.ReadArmoredKeyRing(strings.NewReader(key.Armor))
		if err == nil {
			// The library reports expiry only after the signature has proved right.
			_, err = openpgp.CheckDetachedSignature(ring, bytes.NewReader(document), bytes.NewReader(signature), nil)
		}
		if err == nil || errors.Is(err, pgperrors.ErrKeyExpired) || errors.Is(err, pgperrors.ErrSignatureExpired) {
			return nil
		}
		if !errors.Is(err, pgperrors.ErrUnknownIssuer) {
			failure = err
		}
	}
	return fmt.Errorf("the signature over its checksums is not valid: %w", failure)
}

// checkListed makes sure that a SHA256SUMS file gives that checksum for that file.
func checkListed(sums []byte, filename, checksum string) error {
	for line := range strings.Lines(string(sums)) {
		fields := strings.Fields(line)
		if len(fields) != 2 || strings.TrimPrefix(fields[1], "*") != filename {
			continue
		}
		if !strings.EqualFold(fields[0], checksum) {
			return fmt.Errorf("the registry's checksum of %s is not the publisher's", filename)
		}
		return nil
	}
	return fmt.Errorf("the publisher's checksums leave out %s", filename)
}
