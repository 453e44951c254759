from . import download as download
from . import store as store
from .map_art import ArtSearch as ArtSearch
from .search import HOW_TO_GET_TABLES as HOW_TO_GET_TABLES
from .search import TilesetStatus as TilesetStatus
from .search import data_folder as data_folder
from .search import find_tables as find_tables
from .search import table_status as table_status
