-- Fills the map with Landform's land. A block is a metre, and Luanti's z points north.

local insecure = minetest.request_insecure_environment()
assert(insecure, "add landform to the setting secure.trusted_mods, so that it can load its library")
local has_ffi, ffi = pcall(insecure.require, "ffi")
assert(has_ffi, "landform needs a Luanti that is built with LuaJIT")

local folder = minetest.get_modpath("landform")
local World = assert(loadfile(folder .. "/library.lua"))(ffi, folder)

-- The settings are kept with the map, whose new parts must fit its old ones.
local storage = minetest.get_mod_storage()
if not storage:contains("recipe") then
    storage:set_string("recipe", minetest.settings:get("landform_recipe") or "realm")
    if minetest.settings:get_bool("landform_use_world_seed", true) then
        storage:set_string("seed", minetest.get_mapgen_setting("seed"))
    end
end
local world =
    World.open(storage:get("recipe"), storage:get("seed"), minetest.get_worldpath() .. "/landform")

local function block(name, description, color, more)
    local definition = more or {}
    definition.description = description
    definition.tiles = { "[combine:16x16^[noalpha^[colorize:" .. color .. ":255" }
    definition.groups = { dig_immediate = 2 }
    minetest.register_node("landform:" .. name, definition)
    return minetest.get_content_id("landform:" .. name)
end

local STONE = block("stone", "Stone", "#77736c")
local BED = block("bed", "Gravel", "#8a8068")
local ROAD = block("road", "Road", "#b09a72")
local BRIDGE = block("bridge", "Bridge", "#7a5a36")
-- It does not flow, since each river and lake has its own level.
local WATER = block("water", "Water", "#2f7590", {
    drawtype = "liquid",
    liquidtype = "source",
    liquid_alternative_source = "landform:water",
    liquid_alternative_flowing = "landform:water",
    liquid_range = 0,
    liquid_renewable = false,
    paramtype = "light",
    walkable = false,
    pointable = false,
    buildable_to = true,
    post_effect_color = "#2f759080",
})
local BANDS = {}
local names, colors = world:bands()
for index, name in ipairs(names) do
    BANDS[index - 1] = block("band_" .. index, name, colors[index])
end

local function round(value)
    return math.floor(value + 0.5)
end

local function lay(bridge, blocks, area, inside)
    local along = bridge.finish - bridge.start
    local across = vector.normalize(vector.new(-along.z, 0, along.x))
    local length = vector.length(along)
    for step = 0, length, 0.5 do
        for side = -bridge.width / 2, bridge.width / 2, 0.5 do
            local at = bridge.start + along * (step / math.max(length, 0.5)) + across * side
            local x, y, z = round(at.x), round(at.y), -round(at.z)
            if inside:contains(x, y, z) then
                blocks[area:index(x, y, z)] = BRIDGE
            end
        end
    end
end

minetest.set_mapgen_setting("mg_name", "singlenode", true)
minetest.set_mapgen_setting("mg_flags", "nolight", true)

minetest.register_on_generated(function(low, high)
    local side = high.x - low.x + 1
    local values = world:grids({ "height", "water_level", "band", "road" }, low.x, -high.z, side)
    local plane = side * side
    local map, from, to = minetest.get_mapgen_object("voxelmanip")
    local area, blocks = VoxelArea:new({ MinEdge = from, MaxEdge = to }), map:get_data()
    for sample = 0, plane - 1 do
        local x, z = low.x + sample % side, high.z - math.floor(sample / side)
        local height, level = values[sample], values[plane + sample]
        local ground, surface = round(height), round(level)
        local cover = values[3 * plane + sample] > 0.5 and ROAD or BANDS[values[2 * plane + sample]]
        if level > height then
            -- The shallowest brook gets one block of water.
            ground, cover = math.min(ground, surface - 1), BED
        end
        for y = low.y, math.min(surface, high.y) do
            blocks[area:index(x, y, z)] = y > ground and WATER or y == ground and cover or STONE
        end
    end
    for _, bridge in ipairs(world:bridges(low.x, -high.z, side)) do
        lay(bridge, blocks, area, VoxelArea:new({ MinEdge = low, MaxEdge = high }))
    end
    map:set_data(blocks)
    map:calc_lighting()
    map:write_to_map()
end)

local function spawn(player)
    -- Each search covers 2 km, and the map ends at 31 km.
    for x = 0, 28000, 4000 do
        local site = world:find_site(x, 0) or world:find_site(-x, 0)
        if site then
            player:set_pos(vector.new(site.x, site.y + 1.5, -site.z))
            return true
        end
    end
end
minetest.register_on_newplayer(spawn)
minetest.register_on_respawnplayer(spawn)
