package runner

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/natefinch/atomic"
	"golang.org/x/sync/semaphore"

	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/sandbox"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/tfoutput"
)

// ErrNoSchema is wrapped when a build will never give its schema, as when the
// engine cannot load it.
var ErrNoSchema = errors.New("the build gives no schema")

// maxSchema leaves room for the biggest providers, whose schemas pass 20 MB.
const maxSchema = 128 << 20

// Schema returns a build's schema, which callers share and must not change.
// It is asked for once, and kept on disk by the builds' digests.
func (r *Runner) Schema(ctx context.Context, engine record.Engine, provider, version string) (*tfjson.ProviderSchema, error) {
	req := Request{Engine: engine, Version: version, Scenario: scenario.Scenario{
		Format: scenario.Format, Provider: provider,
		Steps:   []scenario.Step{{Action: scenario.Plan}},
		Symptom: scenario.Symptom{Kind: scenario.Kinds()[0]},
	}}
	b, err := r.lease(ctx, req)
	if err != nil {
		return nil, err
	}
	defer b.release()
	file := filepath.Join(r.schemas.folder, fmt.Sprintf("%.32s-%.16s.json.gz", b.underTest.SHA256, b.engine.SHA256))
	schema, err := r.schemas.get(ctx, file, func() (*tfjson.ProviderSchema, error) {
		if schema, err := readSchema(file); err == nil {
			return schema, nil
		}
		raw, err := r.askSchema(ctx, req.Scenario, b)
		if reason := stopReason(err); reason != "" {
			return nil, fmt.Errorf("%w: %s", ErrNoSchema, reason)
		} else if err != nil {
			return nil, err
		}
		schema := &tfjson.ProviderSchema{}
		if err := json.Unmarshal(raw, schema); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrNoSchema, err)
		}
		_ = writeSchema(file, raw) // A full or read-only cache only costs time.
		return schema, nil
	})
	if err != nil {
		return nil, fmt.Errorf("reading the schema of %s %s: %w", provider, version, err)
	}
	return schema, nil
}

func (r *Runner) askSchema(ctx context.Context, sc scenario.Scenario, b *builds) (raw json.RawMessage, err error) {
	roomy := *r
	roomy.limits = func(simulated bool) sandbox.Limits {
		l := r.limits(simulated)
		l.Output = maxSchema
		return l
	}
	err = roomy.inSandbox(ctx, sc, b, false, func(w *workspace) error {
		w.types = nil
		if _, err := w.lay(sc.Steps[0]); err != nil {
			return err
		}
		res, err := w.engine("providers", "schema", "-json", "-no-color")
		if err != nil {
			return err
		}
		var all struct {
			Schemas map[string]json.RawMessage `json:"provider_schemas"`
		}
		_ = json.Unmarshal(res.Stdout, &all) // Output that is not JSON is reported below, as a missing schema.
		if raw = all.Schemas[b.address(b.underTest)]; raw == nil {
			return stop(tfoutput.FirstError(res.text()))
		}
		return nil
	})
	return raw, err
}

func readSchema(file string) (*tfjson.ProviderSchema, error) {
	packed, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	schema := &tfjson.ProviderSchema{}
	return schema, json.NewDecoder(r).Decode(schema)
}

func writeSchema(file string, raw []byte) error {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(raw)
	if err := errors.Join(err, w.Close(), os.MkdirAll(filepath.Dir(file), 0o750)); err != nil {
		return err
	}
	return atomic.WriteFile(file, &packed)
}

// schemaCache has all schemas on disk, and the last few in memory: a big one takes a second to
// decode and tens of megabytes to hold, and repair asks for the same ones often.
type schemaCache struct {
	folder string

	mu     sync.Mutex
	recent []*schemaEntry
}

const keptSchemas = 6

type schemaEntry struct {
	key string
	// turn is held while loading, so that callers of one schema wait for the first.
	turn   *semaphore.Weighted
	schema *tfjson.ProviderSchema
}

func (c *schemaCache) get(ctx context.Context, key string, load func() (*tfjson.ProviderSchema, error)) (*tfjson.ProviderSchema, error) {
	entry := c.touch(key)
	if err := entry.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer entry.turn.Release(1)
	var err error
	if entry.schema == nil {
		entry.schema, err = load()
	}
	return entry.schema, err
}

func (c *schemaCache) touch(key string) *schemaEntry {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := &schemaEntry{key: key, turn: semaphore.NewWeighted(1)}
	if i := slices.IndexFunc(c.recent, func(e *schemaEntry) bool { return e.key == key }); i >= 0 {
		entry = c.recent[i]
		c.recent = slices.Delete(c.recent, i, i+1)
	}
	c.recent = slices.Insert(c.recent[:min(len(c.recent), keptSchemas-1)], 0, entry)
	return entry
}
