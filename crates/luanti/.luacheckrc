std = "luajit"
read_globals = { "minetest", "VoxelArea", "vector" }
