// Routes, dependencies and tables.
#include "index/syntax/landmarks.h"

#include "tests/index/syntax/fixture.h"

namespace tandem {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<Landmark> LandmarksIn(Language language, const std::string& text) {
  return FindLandmarks(language, text, OutlineOf(language, text));
}

// Also checks that each beginning of the source, as if half-typed, gives ranges within it.
std::vector<std::string> SignaturesIn(Language language, std::string_view source) {
  const std::string text = Dedent(source);
  for (size_t size = 0; size < text.size(); size += 3) {
    for (const Landmark& mark : LandmarksIn(language, text.substr(0, size))) {
      EXPECT_TRUE(mark.extent.begin <= mark.extent.end && mark.extent.end <= size) << size;
    }
  }
  std::vector<std::string> signatures;
  for (const Landmark& mark : LandmarksIn(language, text)) signatures.push_back(mark.signature);
  return signatures;
}

TEST(Landmarks, FlaskRoutesHaveTheirBlueprintsPrefix) {
  EXPECT_THAT(SignaturesIn(Language::kPython, R"(
    ROOT = "/api"
    app = Flask(__name__)
    users = Blueprint("users", __name__, url_prefix=ROOT + "/users")
    admin: Blueprint = flask.Blueprint("admin", __name__, url_prefix="/unused")
    @app.route("/", methods=["GET", "post"])
    @login_required
    def index(): ...
    @users.get("/<int:id>")
    def show(id): ...
    @admin.route("stats")
    def stats(): ...
    app.add_url_rule("/about", "about", about)
    users.add_url_rule("/", view_func=views.create, methods=("POST",))
    users.register_blueprint(admin, url_prefix="/admin")
  )"),
              ElementsAre("GET / -> index", "POST / -> index", "GET /api/users/<int:id> -> show",
                          "GET /api/users/admin/stats -> stats", "GET /about -> about",
                          "POST /api/users/ -> views.create"));
}

TEST(Landmarks, FastApiRoutesHaveTheirRoutersPrefixes) {
  EXPECT_THAT(SignaturesIn(Language::kPython, R"(
    router = APIRouter(prefix="/items", tags=["items"])
    @router.get("")
    async def all_items(): ...
    @router.put(
        path="/{id}",
        response_model=Item,
    )
    async def put(id: int): ...
    def create_app():
        app = FastAPI()
        @app.websocket(f"/{VERSION}/feed")
        async def feed(socket): ...
        app.add_api_route("/ping", ping, methods=["HEAD"])
        app.include_router(other.router, prefix="/other")
        app.include_router(router, prefix="/v1")
  )"),
              ElementsAre("GET /v1/items -> all_items", "PUT /v1/items/{id} -> put",
                          "WEBSOCKET /{VERSION}/feed -> create_app.feed", "HEAD /ping -> ping"));
}

TEST(Landmarks, AiohttpRoutesInAllThreeStyles) {
  EXPECT_THAT(
      SignaturesIn(Language::kPython, R"(
    routes = web.RouteTableDef()
    @routes.post("/login")
    async def login(request): ...
    @routes.view("/me")
    class Me(web.View): ...
    def setup(app):
        app.router.add_get("/", index, name="index")
        app.router.add_route("*", "/any", self.any)
        admin = web.Application()
        admin.add_routes([web.get("/log", log), web.route("PUT", "/log", handler=put_log)])
        app.add_subapp("/admin/", admin)
  )"),
      ElementsAre("POST /login -> login", "ALL /me -> Me", "GET / -> index", "ALL /any -> self.any",
                  "GET /admin/log -> log", "PUT /admin/log -> put_log"));
}

TEST(Landmarks, PythonThatOnlyLooksLikeARoute) {
  EXPECT_THAT(SignaturesIn(Language::kPython, R"(
    # @app.route("/commented")
    @mock.patch("os.getcwd")
    def test(client):
        '''@app.get("/documented")'''
        client.get("/users", headers)
        web.get("/page")
        graph.add_route(a, b)
        grid = Table("Name", "Age")
  )"),
              IsEmpty());
}

TEST(Landmarks, ExpressRoutes) {
  EXPECT_THAT(SignaturesIn(Language::kTypeScript, R"(
    const server = express();
    const books = require('express').Router();
    server.get('/', (req, res) => res.send('hi')).post('/', auth, home.create);
    books.route('/:id')
      .get(function show(req, res) {})
      .delete([auth, remove]);
    books.put<{ id: string }>(['/a', `/b`], wrap(update));
    server.use('/books', auth, books);
    export function add(r: express.Router) { r.all('*', missing); }
    class Api { init() { this.router.patch(/^\/x/, this.patch); } }
    anything.get('/plain', async (req, res) => {});
  )"),
              ElementsAre("GET /", "POST / -> home.create", "GET /books/:id -> show",
                          "DELETE /books/:id -> remove", "PUT /books/a -> wrap(update)",
                          "PUT /books/b -> wrap(update)", "ALL * -> missing",
                          R"(PATCH /^\/x/ -> this.patch)", "GET /plain"));
}

TEST(Landmarks, ScriptThatOnlyLooksLikeARoute) {
  EXPECT_THAT(SignaturesIn(Language::kJavaScript, R"(
    const app = express();
    app.get('env');
    map.get('key');
    cache.get('/path', fallback);
    axios.get('/users', config);
    http.get('/users', (res) => {});
    request(app).post('/users', body);
    const router = axios.create();
    router.post('/users', user);
    // app.get('/commented', handler);
  )"),
              IsEmpty());
}

TEST(Landmarks, DependenciesTellWhereTheyAreAssigned) {
  const std::vector<Landmark> marks = LandmarksIn(Language::kPython, Dedent(R"(
    async def start(app):
        app["db"] = await connect(app[config_key], app[0])
    async def show(request):
        return request.app['db'].get(request.app['db'].first, other["x"])
  )"));
  std::vector<std::string> uses;
  uses.reserve(marks.size());
  for (const Landmark& mark : marks) {
    uses.push_back(
        fmt::format("{} {} {}", mark.source, mark.assigned ? "sets" : "reads", mark.name));
  }
  EXPECT_THAT(uses, ElementsAre("start sets db", "start reads config_key", "show reads db"));
}

TEST(Landmarks, TablesOfSqlAlchemyAndDjango) {
  EXPECT_THAT(SignaturesIn(Language::kPython, R"(
    from django.db import models
    tags = sa.Table(
        "tag", metadata, Column("id"))
    class User(Base):
        __tablename__: str = "users"
    class Hero(SQLModel, table=True): ...
    class Stamped(models.Model):
        class Meta:
            abstract = True
    class Post(Stamped):
        class Meta:
            db_table = "posts"
    class Note(Imported):
        text = models.TextField()
    class PostForm(forms.ModelForm):
        class Meta:
            model = Post
  )"),
              ElementsAre("table tag -> tags", "table users -> User", "table Hero",
                          "table posts -> Post", "table Note"));
}

}  // namespace
}  // namespace tandem
