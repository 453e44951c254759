// Reads the folder that `mapkit analyze --out-dir` wrote. C++17, with nlohmann/json 3.1 or later.
//
// A BWAPI bot includes mapkit_bwapi.hpp instead, which gives everything here BWAPI's own types.
// If your copy of the JSON library is not <nlohmann/json.hpp>, include it first.
// The const methods may be called from several threads at once.
#ifndef MAPKIT_HPP
#define MAPKIT_HPP

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <queue>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#ifndef NLOHMANN_JSON_VERSION_MAJOR
#include <nlohmann/json.hpp>
#endif

namespace mapkit {
// The two sets of types get different names, so that mixing them in one program fails to link.
#ifdef MAPKIT_BWAPI_HPP
inline namespace bwapi_types {
#else
inline namespace plain_types {
#endif

#include "parts/model.hpp"
#include "parts/kinds.hpp"
#include "parts/checksum.hpp"
#include "parts/snapshot.hpp"
#include "parts/routes.hpp"
#include "parts/ground.hpp"
#include "parts/tile_graph.hpp"
#include "parts/pathfinder.hpp"
#include "parts/standing.hpp"
#include "parts/map.hpp"
#include "parts/placement.hpp"
#include "parts/trip.hpp"
#include "parts/resting_places.hpp"
#include "parts/crew.hpp"
#include "parts/wall_builder.hpp"
#include "parts/values.hpp"
#include "parts/building.hpp"
#include "parts/reader.hpp"
#include "parts/bases.hpp"
#include "parts/pruner.hpp"
#include "parts/load.hpp"

}  // inline namespace
}  // namespace mapkit

#endif
