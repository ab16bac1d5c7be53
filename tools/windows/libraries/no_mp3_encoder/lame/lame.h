/* libsndfile asks LAME for the names of musical genres, which games have no use for. */
#define id3tag_genre_list(visit, user) ((void)0)
