-- A mod that generates part of the map, writes the top block of each column into surface.txt, and ends the server.

-- Whole map chunks, which hold a bridge.
local LOW, HIGH = vector.new(-432, -32, -672), vector.new(127, 207, -113)
local SIDE = 80

local function add_columns(lines, low)
    local map = minetest.get_voxel_manip()
    local from, to = map:read_from_map(low, vector.new(low.x + SIDE - 1, HIGH.y, low.z + SIDE - 1))
    local area, blocks = VoxelArea:new({ MinEdge = from, MaxEdge = to }), map:get_data()
    for z = from.z, to.z do
        for x = from.x, to.x do
            local y = HIGH.y
            while y > LOW.y and blocks[area:index(x, y, z)] == minetest.CONTENT_AIR do
                y = y - 1
            end
            local name = minetest.get_name_from_content_id(blocks[area:index(x, y, z)])
            lines[#lines + 1] = table.concat({ x, y, z, name }, " ")
        end
    end
end

local function write_surface()
    local lines = {}
    for z = LOW.z, HIGH.z, SIDE do
        for x = LOW.x, HIGH.x, SIDE do
            add_columns(lines, vector.new(x, LOW.y, z))
        end
    end
    minetest.safe_file_write(minetest.get_worldpath() .. "/surface.txt", table.concat(lines, "\n"))
end

minetest.after(0, minetest.emerge_area, LOW, HIGH, function(_, _, remaining)
    if remaining == 0 then
        write_surface()
        minetest.request_shutdown()
    end
end)
