package source

const (
	SecondsInDay      = secondsInDay
	CompoundFileMagic = compoundFileMagic
	UnknownPlane      = unknownPlane
	HeadSize          = headSize
	MaxRecord         = maxRecord
)

var SpareBytes, LikeWGS84 = &spareBytes, likeWGS84
