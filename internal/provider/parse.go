package provider

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsimple"

	"github.com/reprodesk/reprodesk/internal/hcledit"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
)

// Parse reads a file of profiles, whose name ends in .hcl.
func Parse(name string, content []byte) ([]Profile, error) {
	var file struct {
		Profiles []Profile `hcl:"provider,block"`
	}
	if err := hclsimple.Decode(name, content, nil, &file); err != nil {
		return nil, err
	}
	for _, p := range file.Profiles {
		if err := p.check(); err != nil {
			return nil, fmt.Errorf("%s, provider %q: %w", name, p.Address, err)
		}
	}
	return file.Profiles, nil
}

func (p Profile) check() error {
	if address, err := scenario.ParseProvider(p.Address); err != nil || address != p.Address {
		return errors.New("write the address like hashicorp/random")
	}
	if !slices.Contains([]record.Evidence{record.Local, record.Simulated, record.Server}, p.Evidence) {
		return errors.New(`evidence must be "local", "simulated" or "server"`)
	}
	if (p.Evidence == record.Server) != (p.Server != nil || p.ServerOf != "") {
		return errors.New(`evidence = "server" and a server block need each other`)
	}
	if _, err := hcledit.Parse(p.Settings); err != nil {
		return fmt.Errorf("settings: %w", err)
	}
	for _, m := range p.Missing {
		if pattern, err := regexp.Compile(m.Error); err != nil || pattern.NumSubexp() != 1 {
			return fmt.Errorf("the error %q must be a regular expression with one group", m.Error)
		}
	}
	if p.Server != nil {
		return p.Server.check()
	}
	return nil
}

func (s Server) check() error {
	switch _, err := regexp.Compile(s.Plumbing); {
	case err != nil:
		return fmt.Errorf("plumbing: %w", err)
	case s.Port < 1024 || s.Port > 65535:
		return errors.New("the port must be from 1024 to 65535")
	case !slices.Contains([]string{HTTP, HTTPS, Postgres, TCP}, s.Protocol):
		return errors.New(`the protocol must be "http", "https", "postgres" or "tcp"`)
	case !slices.ContainsFunc(s.Programs, func(p Program) bool { return p.ReadyPath+p.ReadyText != "" }):
		return errors.New("the server needs a program with ready_path or ready_text")
	}
	return nil
}
