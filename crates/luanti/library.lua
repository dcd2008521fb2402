-- The C library, through LuaJIT's FFI. This file gives a world; its z points south, as the library's does.

local ffi, folder = ...

-- These are parts of landform.h, which the FFI cannot read for its preprocessor's lines.
ffi.cdef([[
typedef struct LandformWorld LandformWorld;
typedef struct { double x, z; } LandformPoint;
typedef struct { double x, y, z; } LandformVector;
typedef struct { LandformVector start, finish, water; } LandformCrossing;
typedef struct {
    const LandformVector *points; size_t points_count; float width;
    const LandformCrossing *crossings; size_t crossings_count;
    uint32_t network; bool has_network; uint64_t from_site; bool has_from_site;
    uint64_t to_site; bool has_to_site; void *memory;
} LandformRoad;
size_t landform_error_message(char *, size_t);
int32_t landform_take_list(void *, size_t);
void landform_memory_free(void *);
int32_t landform_world_preset(const char *, LandformWorld **);
int32_t landform_world_load(const char *, LandformWorld **);
int32_t landform_world_with_seed(const LandformWorld *, uint64_t, LandformWorld **);
int32_t landform_world_with_cache(const LandformWorld *, const char *, uint32_t, LandformWorld **);
void landform_world_free(LandformWorld *);
int32_t landform_names(const LandformWorld *, uint32_t, char *, size_t, size_t *);
int32_t landform_world_band_colors(const LandformWorld *, char *, size_t, size_t *);
int32_t landform_fill_grids(const LandformWorld *, const char **, size_t, LandformPoint, double,
    size_t, size_t, float *, size_t);
int32_t landform_roads(const LandformWorld *, LandformPoint, LandformPoint, LandformRoad *, size_t,
    size_t *);
int32_t landform_find_site(const LandformWorld *, double, double, const void *, LandformVector *,
    bool *);
]])

local FILES = { Windows = "landform_c.dll", OSX = "liblandform_c.dylib" }
local SHORT_BUFFER, NAMES_BANDS = 4, 1
local C = ffi.load(folder .. "/" .. (FILES[ffi.os] or "liblandform_c.so"))

local function check(status)
    if status ~= 0 then
        local message = ffi.new("char[4096]")
        C.landform_error_message(message, ffi.sizeof(message))
        error("Landform: " .. ffi.string(message), 0)
    end
end

-- Calls a function that lists things, and gives the items, from 0, and their count.
local function list(item, call)
    local count = ffi.new("size_t[1]")
    local status = call(nil, 0, count)
    local items = ffi.new(item .. "[?]", count[0])
    check(status == SHORT_BUFFER and C.landform_take_list(items, ffi.sizeof(items)) or status)
    return items, tonumber(count[0])
end

local function texts(call)
    local found = {}
    for text in ffi.string(list("char", call)):gmatch("(%Z*)%z") do
        found[#found + 1] = text
    end
    return found
end

local function make(call, ...)
    local arguments, made = { ... }, ffi.new("LandformWorld *[1]")
    arguments[#arguments + 1] = made
    check(call(unpack(arguments)))
    return ffi.gc(made[0], C.landform_world_free)
end

local World = {}
World.__index = World

-- `seed` is nil or a string of digits, since a Lua number cannot hold 64 bits.
function World.open(recipe, seed, cache)
    local handle = recipe:match("%.ron$") and make(C.landform_world_load, folder .. "/" .. recipe)
        or make(C.landform_world_preset, recipe)
    if seed then
        local number = ffi.new("uint64_t")
        for digit in seed:gmatch("%d") do
            number = number * 10 + tonumber(digit)
        end
        handle = make(C.landform_world_with_seed, handle, number)
    end
    return setmetatable({ handle = make(C.landform_world_with_cache, handle, cache, 1024) }, World)
end

-- The names of the bands, and their colours.
function World:bands()
    local names = texts(function(...)
        return C.landform_names(self.handle, NAMES_BANDS, ...)
    end)
    return names,
        texts(function(...)
            return C.landform_world_band_colors(self.handle, ...)
        end)
end

-- One channel after the other, each row by row over a square of samples that are 1 m apart.
function World:grids(channels, x, z, side)
    local count = #channels * side * side
    local names, values =
        ffi.new("const char *[?]", #channels, channels), ffi.new("float[?]", count)
    check(
        C.landform_fill_grids(self.handle, names, #channels, { x, z }, 1, side, side, values, count)
    )
    return values
end

-- The bridges near a square, each with its ends and its width.
function World:bridges(x, z, side)
    local roads, count = list("LandformRoad", function(...)
        return C.landform_roads(self.handle, { x, z }, { x + side, z + side }, ...)
    end)
    local bridges = {}
    for road = 0, count - 1 do
        for index = 0, tonumber(roads[road].crossings_count) - 1 do
            local crossing = roads[road].crossings[index]
            bridges[#bridges + 1] = {
                start = vector.new(crossing.start.x, crossing.start.y, crossing.start.z),
                finish = vector.new(crossing.finish.x, crossing.finish.y, crossing.finish.z),
                width = roads[road].width,
            }
        end
        C.landform_memory_free(roads[road].memory)
    end
    return bridges
end

-- A flat, dry place near another, or nil.
function World:find_site(x, z)
    local site, found = ffi.new("LandformVector[1]"), ffi.new("bool[1]")
    check(C.landform_find_site(self.handle, x, z, nil, site, found))
    return found[0] and vector.new(site[0].x, site[0].y, site[0].z) or nil
end

return World
