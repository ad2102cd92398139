// One node for each key. These are also the only indexes.
CREATE CONSTRAINT stancegraph_user IF NOT EXISTS FOR (user:User) REQUIRE user.id IS UNIQUE;
CREATE CONSTRAINT stancegraph_tweet IF NOT EXISTS FOR (tweet:Tweet) REQUIRE tweet.id IS UNIQUE;
CREATE CONSTRAINT stancegraph_hashtag IF NOT EXISTS FOR (tag:Hashtag) REQUIRE tag.name IS UNIQUE;
CREATE CONSTRAINT stancegraph_link IF NOT EXISTS FOR (link:Link) REQUIRE link.url IS UNIQUE;
