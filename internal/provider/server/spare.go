package server

import (
	"context"
	"sync"
	"time"

	"github.com/reprodesk/reprodesk/internal/provider"
	"github.com/reprodesk/reprodesk/internal/provider/backend"
)

// spareLife is how long a server that no run has taken stays up.
const spareLife = time.Minute

// spares holds a channel for the name of each server that has a spare. Whoever removes it takes the server.
var spares sync.Map

type started struct {
	api API
	err error
}

// take returns an empty server, which is the spare if there is one. No server is ever used by two runs.
func take(ctx context.Context, machine backend.Machine, s *provider.Server) (API, error) {
	if !s.Spare {
		return start(ctx, machine, s)
	}
	// The first spare starts once the first server is ready, so that a single run waits no longer for it.
	defer keepSpare(context.WithoutCancel(ctx), machine, s)
	found, _ := spares.LoadAndDelete(s.Name)
	if spare, ok := found.(chan started); ok {
		keepSpare(context.WithoutCancel(ctx), machine, s) // A start is mostly waiting, so two overlap well.
		if next := <-spare; next.err == nil {
			return next.api, nil
		}
	}
	return start(ctx, machine, s)
}

func keepSpare(ctx context.Context, machine backend.Machine, s *provider.Server) {
	spare := make(chan started, 1)
	if _, has := spares.LoadOrStore(s.Name, spare); has {
		return
	}
	go func() {
		api, err := start(ctx, machine, s)
		spare <- started{api, err}
		time.Sleep(spareLife)
		if spares.CompareAndDelete(s.Name, spare) && err == nil {
			api.close()
		}
	}()
}
