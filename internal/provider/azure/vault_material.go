package azure

import (
	"bytes"
	"cmp"
	"crypto/ecdh"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"time"

	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

// The keys and certificates here are well-formed, the same on every run, and secure nothing.

var encodeURL = base64.RawURLEncoding.EncodeToString

var curves = map[string]struct {
	curve ecdh.Curve
	size  int
}{"P-256": {ecdh.P256(), 32}, "P-256K": {ecdh.P256(), 32}, "P-384": {ecdh.P384(), 48}, "P-521": {ecdh.P521(), 66}}

// material returns n bytes that follow from the seed.
func material(seed string, n int) []byte {
	sum := sha256.Sum256([]byte(seed))
	return bytes.Repeat(sum[:], n/len(sum)+1)[:n]
}

// publicKey returns the JSON web key for a request to create one.
func publicKey(request map[string]any, id string) (map[string]any, error) {
	if imported := tree.Object(request["key"]); imported != nil {
		imported["kid"] = id
		return imported, nil
	}
	key := map[string]any{"kid": id, "kty": request["kty"], "key_ops": request["key_ops"]}
	if !strings.HasPrefix(tree.Text(request, "kty"), "EC") {
		number, _ := request["key_size"].(json.Number)
		bits, err := number.Int64()
		if err != nil || bits < 8 || bits > 8192 {
			bits = 2048
		}
		modulus := material(id, int(bits/8))
		modulus[0] |= 0x80
		modulus[len(modulus)-1] |= 1
		key["n"], key["e"] = encodeURL(modulus), "AQAB"
		return key, nil
	}
	name := cmp.Or(tree.Text(request, "crv"), "P-256")
	c, ok := curves[name]
	if !ok {
		return nil, fmt.Errorf("the curve %s is not simulated", name)
	}
	scalar := material(id, c.size)
	scalar[0] = 0 // This keeps the number below the curve's order.
	private, err := c.curve.NewPrivateKey(scalar)
	if err != nil {
		return nil, err
	}
	point := private.PublicKey().Bytes()[1:]
	key["crv"], key["x"], key["y"] = name, encodeURL(point[:c.size]), encodeURL(point[c.size:])
	return key, nil
}

// issue turns a request for a certificate into the certificate, and stores its secret and key.
func (v vault) issue(body map[string]any, name string, urlOf func(kind string) string) error {
	if body["value"] != nil {
		return errors.New("importing a certificate into Key Vault is not simulated")
	}
	number, _ := tree.At(body, "policy.x509_props.validity_months").(json.Number)
	months, _ := number.Int64()
	from := time.Unix(vaultTime, 0).UTC()
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), NotBefore: from, NotAfter: from.AddDate(0, int(min(max(months, 1), 1200)), 0),
		Subject: pkix.Name{CommonName: strings.TrimPrefix(tree.Text(body, "policy.x509_props.subject"), "CN=")},
	}
	key := ed25519.NewKeyFromSeed(material(urlOf("keys"), ed25519.SeedSize))
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return fmt.Errorf("issuing the certificate %s: %w", name, err)
	}
	thumbprint := sha1.Sum(der)
	attributes := tree.Object(body["attributes"])
	attributes["nbf"], attributes["exp"] = vaultTime, int(template.NotAfter.Unix())
	body["cer"], body["x5t"] = base64.StdEncoding.EncodeToString(der), encodeURL(thumbprint[:])
	body["sid"], body["kid"] = urlOf("secrets"), urlOf("keys")
	v.store.put(v.at("secrets", name), map[string]any{
		"id": body["sid"], "value": body["cer"], "managed": true, "attributes": attributes,
		"contentType": tree.Text(body, "policy.secret_props.contentType"),
	})
	public, err := publicKey(tree.Object(tree.At(body, "policy.key_props")), urlOf("keys"))
	v.store.put(v.at("keys", name), map[string]any{"id": body["kid"], "key": public, "managed": true, "attributes": attributes})
	return err
}
