package repair

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestZoneName(t *testing.T) {
	for record, want := range map[string]string{
		`"*.apps.shop.test"`: `"shop.test"`, `"shop.test."`: `"shop.test"`, `"www"`: "", `var.name`: "", "": "",
	} {
		assert.Equal(t, want, zoneName("a_dns_zone", record), record)
	}
	assert.Empty(t, zoneName("a_bucket", `"www.shop.test"`))
}
