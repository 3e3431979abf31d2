package memory

import (
	"errors"
	"strings"
	"testing"

	"geotour/internal/fault"
)

func TestMemoryThatIsNotThereIsRefused(t *testing.T) {
	if err := Check("the job", 1e15); !errors.Is(err, fault.ErrTooLarge) || !strings.Contains(err.Error(), "the job needs 1.0 PB") {
		t.Errorf("got %v", err)
	}
}

func TestClaimsShareTheMemoryUntilReleased(t *testing.T) {
	share := free() / 5 * 2
	var first, second, third Claim
	defer second.Release()
	defer third.Release()
	if err := errors.Join(first.Take("", share), first.Take("", share), second.Take("", share)); err != nil {
		t.Fatalf("two fifths do not fit twice: %v", err)
	}
	if third.Take("", share) == nil || Check("", share) == nil {
		t.Error("two fifths fit three times")
	}
	if first.Release(); third.Take("", share) != nil {
		t.Error("a released claim still counts")
	}
}

func TestALongJobDoesNotKeepAShortageAlive(t *testing.T) {
	var early, large Claim
	defer early.Release()
	if err := errors.Join(early.Take("", askFrom), large.Take("", free()/5*4), early.Take("", askFrom)); err != nil {
		t.Fatal(err)
	}
	if large.Release(); Check("", free()/2) != nil {
		t.Error("a released claim still counts through an older one")
	}
}
