package backend

import "github.com/reprodesk/reprodesk/internal/scenario"

// Cloud is a Simulator that holds its objects in memory.
type Cloud[C any] interface {
	Simulator
	// Clone returns a copy. Neither sees what later happens to the other.
	Clone() C
	Change(id string, change scenario.CloudChange) error
}

type simulated[C Cloud[C]] struct {
	*Proxy
	cloud C
	env   []string
}

// OpenCloud returns a Copyable backend whose providers log in with env.
func OpenCloud[C Cloud[C]](cloud C, env []string, sc scenario.Scenario) (Backend, error) {
	proxy, err := NewProxy(cloud, sc.CloudRules)
	return simulated[C]{Proxy: proxy, cloud: cloud, env: env}, err
}

func (s simulated[C]) Setup() Setup { return Setup{Env: s.env} }

func (s simulated[C]) Snapshot() func(scenario.Scenario) (Backend, error) {
	var kept C
	s.Exclusively(func() { kept = s.cloud.Clone() })
	return func(sc scenario.Scenario) (Backend, error) { return OpenCloud(kept.Clone(), s.env, sc) }
}

func (s simulated[C]) Change(id string, change scenario.CloudChange) (err error) {
	s.Exclusively(func() { err = s.cloud.Change(id, change) })
	return err
}
