package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

// CI has no Docker engine, so these hold the containers' files to the program by reading them.

func TestComposeFitsTheProgramAndLoosensOnlyTheWorker(t *testing.T) {
	var compose struct {
		Services map[string]struct {
			Build            string
			Command, Secrets []string
			Environment      map[string]string
			SecurityOpt      []string `yaml:"security_opt"`
		}
	}
	require.NoError(t, yaml.Unmarshal([]byte(checkoutFile(t, "compose.yaml")), &compose))
	require.Contains(t, compose.Services, "worker")
	settings := checkoutFile(t, "docs/deployment.md")
	for name, service := range compose.Services {
		loosened := slices.ContainsFunc(service.SecurityOpt, func(option string) bool { return strings.HasSuffix(option, "unconfined") })
		assert.Equal(t, name == "worker", loosened, name)
		if service.Build == "" {
			continue
		}
		cmd, args, err := newRootCommand().Find(service.Command)
		require.NoError(t, err, name)
		assert.NoError(t, cmd.ParseFlags(args), name)
		for variable, value := range service.Environment {
			setting, isFile := strings.CutSuffix(variable, "_FILE")
			assert.True(t, strings.Contains(settings, "`"+setting+"`"), "%s sets %s, which is no setting", name, variable)
			if isFile {
				assert.Contains(t, service.Secrets, strings.TrimPrefix(value, "/run/secrets/"), name)
			}
		}
	}
}

func TestTheImagesBuildSeesEveryPackage(t *testing.T) {
	allowed := mentions(`(?m)^!(.+)`, checkoutFile(t, ".dockerignore"))
	imported := mentions(`"github\.com/reprodesk/reprodesk/(\w+)`, goSource(t, func(name string) bool { return !isTest(name) }))
	require.NotEmpty(t, imported)
	assert.Subset(t, allowed, slices.Compact(slices.Sorted(slices.Values(imported))))
}
