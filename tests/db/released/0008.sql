BEGIN TRANSACTION;
CREATE TABLE abandoned (
	player_id TEXT NOT NULL, 
	preset TEXT NOT NULL, 
	no_guess BOOLEAN NOT NULL, 
	first_click TEXT NOT NULL, 
	games BIGINT NOT NULL, 
	CONSTRAINT pk_abandoned PRIMARY KEY (player_id, preset, no_guess, first_click), 
	CONSTRAINT fk_abandoned_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "abandoned" VALUES('Gq7ZZE9uyScTT21-fU3n3g','intermediate',1,'opening',1);
CREATE TABLE bests (
	preset TEXT NOT NULL, 
	no_guess BOOLEAN NOT NULL, 
	first_click TEXT NOT NULL, 
	player_id TEXT NOT NULL, 
	ranked_ms BIGINT NOT NULL, 
	finished_at BIGINT NOT NULL, 
	result_key BIGINT NOT NULL, league SMALLINT DEFAULT '0' NOT NULL, 
	CONSTRAINT pk_bests PRIMARY KEY (preset, no_guess, first_click, player_id), 
	CONSTRAINT fk_bests_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "bests" VALUES('beginner',1,'opening','Gq7ZZE9uyScTT21-fU3n3g',81,1798609102565,3,0);
INSERT INTO "bests" VALUES('beginner',1,'opening','CA__jIk4og3ky0pNli3KRQ',155,1798609102727,4,1);
INSERT INTO "bests" VALUES('beginner',1,'opening','naFibRzDdKn5QAJFjkKZLw',70,1798609102806,5,2);
CREATE TABLE challenges (
	"key" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	host_id TEXT, 
	date DATE, 
	height SMALLINT NOT NULL, 
	width SMALLINT NOT NULL, 
	mines SMALLINT NOT NULL, 
	no_guess BOOLEAN NOT NULL, 
	difficulty TEXT, 
	start SMALLINT NOT NULL, 
	layout BLOB NOT NULL, 
	duration_ms BIGINT NOT NULL, 
	opens_at BIGINT, 
	closes_at BIGINT NOT NULL, 
	closed_early BOOLEAN NOT NULL, 
	revision BIGINT NOT NULL, 
	listed_to TEXT, entrant_count INTEGER DEFAULT '0' NOT NULL, stakes TEXT, winner_id TEXT, next_id TEXT, ranked_to TEXT, previous_key BIGINT, 
	CONSTRAINT uq_challenges_id UNIQUE (id), 
	CONSTRAINT uq_challenges_date UNIQUE (date, mines), 
	CONSTRAINT fk_challenges_host_id FOREIGN KEY(host_id) REFERENCES players (id) ON DELETE SET NULL
);
INSERT INTO "challenges" VALUES(1,'WAc05caXkMBzM03sVove1g','race','Gq7ZZE9uyScTT21-fU3n3g',NULL,9,9,10,1,NULL,44,X'0D00130000110410011040',600000,1798609102973,1798609103194,1,8,NULL,3,NULL,NULL,'cXoEWiXX95IgU74VQIfJdQ',NULL,NULL);
INSERT INTO "challenges" VALUES(2,'cXoEWiXX95IgU74VQIfJdQ','race','naFibRzDdKn5QAJFjkKZLw',NULL,9,9,10,1,NULL,44,X'0C005140004000205018',600000,NULL,1798695503206,0,0,'',0,NULL,NULL,NULL,NULL,1);
INSERT INTO "challenges" VALUES(3,'6la4FSa6mEDrlmvDTwxB-g','daily',NULL,'2026-12-30',9,9,10,1,NULL,44,X'03000100040200000012900508',86400000,1798588800000,1798675200000,0,2,'',1,NULL,NULL,NULL,'',NULL);
INSERT INTO "challenges" VALUES(4,'prsDe7f4pSDQR5spRCfDnw','match',NULL,NULL,9,9,10,1,NULL,44,X'0C0019000032002011000002',600000,1798609108447,1798609108772,1,5,NULL,2,NULL,'Gq7ZZE9uyScTT21-fU3n3g',NULL,NULL,NULL);
CREATE TABLE entrants (
	challenge_key INTEGER NOT NULL, 
	player_id TEXT NOT NULL, 
	game_id TEXT, 
	division SMALLINT NOT NULL, 
	time_ms BIGINT NOT NULL, 
	sequence BIGINT NOT NULL, 
	outcome TEXT, 
	safe_left SMALLINT, fouls TEXT, final_rank INTEGER, rating INTEGER, rating_change INTEGER, 
	CONSTRAINT pk_entrants PRIMARY KEY (challenge_key, player_id), 
	CONSTRAINT fk_entrants_challenge_key FOREIGN KEY(challenge_key) REFERENCES challenges ("key"), 
	CONSTRAINT fk_entrants_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "entrants" VALUES(1,'CA__jIk4og3ky0pNli3KRQ',NULL,1,100000000000000000,2,'resigned',71,NULL,NULL,NULL,NULL);
INSERT INTO "entrants" VALUES(1,'Gq7ZZE9uyScTT21-fU3n3g','W_enbUi3xWgWv5TdaA258g',0,196,4,'won',0,NULL,NULL,NULL,NULL);
INSERT INTO "entrants" VALUES(1,'naFibRzDdKn5QAJFjkKZLw','qZcMwStPPzLxpoLkTGAgEQ',0,100000000000000000,1,'resigned',34,'batched',NULL,NULL,NULL);
INSERT INTO "entrants" VALUES(3,'naFibRzDdKn5QAJFjkKZLw','ycoW4G2JPTBf67nIPrloig',0,111,1,'won',0,NULL,NULL,NULL,NULL);
INSERT INTO "entrants" VALUES(4,'Gq7ZZE9uyScTT21-fU3n3g','ZIlWnsSi6zabZ5npF5ThEw',0,323,2,'won',0,NULL,NULL,1500,106);
INSERT INTO "entrants" VALUES(4,'naFibRzDdKn5QAJFjkKZLw','wWSpxscvhwQPQF5gtRnhcQ',0,100000000000000000,0,'resigned',51,'batched',NULL,1500,-106);
CREATE TABLE games (
	"key" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id TEXT NOT NULL, 
	player_id TEXT, 
	bot BOOLEAN NOT NULL, 
	height SMALLINT NOT NULL, 
	width SMALLINT NOT NULL, 
	mines SMALLINT NOT NULL, 
	first_click TEXT NOT NULL, 
	protect_flags BOOLEAN NOT NULL, 
	start SMALLINT, 
	seed BIGINT, 
	chosen_board BOOLEAN NOT NULL, 
	created_at BIGINT NOT NULL, 
	layout BLOB NOT NULL, 
	unranked_reason TEXT, 
	updated_at BIGINT NOT NULL, 
	elapsed_ms BIGINT NOT NULL, 
	status TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	opened BLOB NOT NULL, 
	flags BLOB NOT NULL, 
	questions BLOB NOT NULL, 
	clicks INTEGER NOT NULL, 
	hints INTEGER NOT NULL, 
	hinted_version INTEGER, 
	started_at BIGINT, 
	bbbv SMALLINT, 
	solved_bbbv SMALLINT, 
	openings SMALLINT, senders TEXT, idle_clicks BIGINT, listing TEXT, no_guess BOOLEAN DEFAULT 0 NOT NULL, replayed BOOLEAN DEFAULT 0 NOT NULL, difficulty TEXT, challenge_id TEXT, kind TEXT DEFAULT 'classic' NOT NULL, lives SMALLINT DEFAULT '1' NOT NULL, forgiving BOOLEAN DEFAULT 0 NOT NULL, members TEXT, invitation TEXT, fouls TEXT, 
	CONSTRAINT uq_games_id UNIQUE (id), 
	CONSTRAINT fk_games_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
);
INSERT INTO "games" VALUES(1,'JaA6irgKVT6ZGdxuW_cIww',NULL,0,3,4,2,'unprotected',0,NULL,NULL,1,1798609100436,X'02000108','anonymous',1798609100457,0,'ready',1,X'',X'020001',X'',1,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,NULL,NULL,'special_board',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(2,'wysBuBHW45KT0hsJ8yJeQg','naFibRzDdKn5QAJFjkKZLw',0,3,4,2,'unprotected',0,NULL,NULL,1,1798609100447,X'02000108','layout',1798609102274,1812,'paused',5,X'0000E31C',X'030001',X'0D0001',3,1,4,1798609100462,NULL,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,'special_board',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(3,'wEIDiULTzw_MWDaxz1RJFw',NULL,0,3,4,2,'unprotected',0,NULL,NULL,1,1798609100452,X'02000108','anonymous',1798609102280,1813,'lost',4,X'0000E71C',X'030001',X'0D0001',4,0,NULL,1798609100467,3,1,1,NULL,0,NULL,0,0,NULL,NULL,'special_board',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(4,'nTzl4gy4LqeXcYfwnvy-hA',NULL,0,16,30,99,'opening',1,NULL,9007199254740991,1,1798609102289,X'0500613208D001800450950210620600850100000280000C66018211A60A4410283004000D0802918469001205000020108000881503280210600540040A84','anonymous',1798609102292,0,'playing',1,X'AF0103000080010000C0',X'',X'',1,0,NULL,1798609102292,NULL,NULL,NULL,'kept:2',1,NULL,0,0,NULL,NULL,'special_board',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(5,'w4dARa8XrJMCBCMPduw4Qg','Gq7ZZE9uyScTT21-fU3n3g',0,16,16,40,'safe',0,NULL,NULL,0,1798609102299,X'0100032804208000007C4B00008980005040320000024000090400100014002900001404',NULL,1798609102313,10,'resigned',2,X'000001',X'',X'',1,0,NULL,1798609102303,70,1,7,NULL,1,'intermediate',0,0,NULL,NULL,'classic',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(7,'8-SK3KXLx8fHmo9k3-DMxg','Gq7ZZE9uyScTT21-fU3n3g',0,9,9,10,'opening',0,44,NULL,0,1798609102334,X'000005840000200000034404',NULL,1798609102565,81,'won',19,X'0100FDBCFBEFAFFF7EFACDBDFF',X'',X'',19,0,NULL,1798609102484,13,13,3,NULL,6,'beginner',1,0,NULL,NULL,'classic',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(8,'U6uiv1kX0D-nbv2XIsxmvQ','CA__jIk4og3ky0pNli3KRQ',1,9,9,10,'opening',0,44,NULL,0,1798609102342,X'07008100802000200200340002',NULL,1798609102727,155,'won',27,X'00007FBDF79F6FFFEDF6DF65FF',X'',X'',27,0,NULL,1798609102572,18,18,3,NULL,8,NULL,1,0,NULL,NULL,'classic',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(9,'CyLvKi0s8eLNwqGP3gPM6w','naFibRzDdKn5QAJFjkKZLw',0,9,9,10,'opening',0,44,NULL,0,1798609102349,X'06000111300004200000A00004',NULL,1798609102806,70,'won',15,X'0000BFBDF3D37FFEF5F7DF57FF',X'',X'',15,0,NULL,1798609102736,15,15,1,NULL,0,NULL,1,0,NULL,NULL,'classic',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(11,'Gbf-u6WXdtWES65HIrxPgA','Gq7ZZE9uyScTT21-fU3n3g',0,16,16,40,'opening',0,144,NULL,0,1798609102852,X'03000102282002200112501901014802A0804000000830090C8000020400004082000902',NULL,1798609102862,6,'resigned',2,X'5C000F001E003E007C00F800F0018003',X'',X'',1,0,NULL,1798609102856,94,1,8,NULL,0,'intermediate',1,0,NULL,NULL,'classic',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(12,'kcFbAofv7_uy79XYuwSRzA',NULL,0,9,9,10,'safe',0,NULL,7,1,1798609102869,X'','anonymous',1798609102869,0,'ready',0,X'',X'',X'',0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,NULL,NULL,'special_board',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(13,'31WhnsORkJU83VdOSEIRIw','CA__jIk4og3ky0pNli3KRQ',1,9,9,10,'opening',0,44,NULL,0,1798609102878,X'030001020820240000320040',NULL,1798609102878,0,'ready',0,X'',X'',X'',0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1,0,NULL,NULL,'classic',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(14,'jJDtomEJTsysEjhBGuo6eg',NULL,0,3,4,2,'unprotected',0,NULL,NULL,1,1798609102894,X'02000108','anonymous',1798609102904,10,'resigned',4,X'0000E31C',X'030001',X'0D0001',3,0,NULL,1798609102894,3,1,1,NULL,0,NULL,0,1,NULL,NULL,'special_board',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(15,'W_enbUi3xWgWv5TdaA258g','Gq7ZZE9uyScTT21-fU3n3g',0,9,9,10,'opening',0,44,NULL,1,1798609102932,X'0D00130000110410011040','challenge',1798609103169,186,'won',24,X'0000FF9DF5DF5F7DFDD5DF7DF701',X'',X'',24,0,NULL,1798609102983,21,21,3,NULL,9,'beginner',1,0,NULL,'WAc05caXkMBzM03sVove1g','special_board',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(16,'qZcMwStPPzLxpoLkTGAgEQ','naFibRzDdKn5QAJFjkKZLw',0,9,9,10,'opening',0,44,NULL,1,1798609102949,X'0D00130000110410011040','challenge',1798609103182,4,'resigned',2,X'16001F7CF0C1077FF0C107',X'',X'',1,0,NULL,1798609103178,21,1,3,NULL,0,NULL,1,0,NULL,'WAc05caXkMBzM03sVove1g','special_board',1,0,NULL,NULL,'batched');
INSERT INTO "games" VALUES(18,'ycoW4G2JPTBf67nIPrloig','naFibRzDdKn5QAJFjkKZLw',0,9,9,10,'opening',0,44,NULL,1,1798609103231,X'03000100040200000012900508','challenge',1798609103348,111,'won',18,X'0000F7FDD7CF7FFFFD675F53BF01',X'',X'',18,0,NULL,1798609103237,18,18,2,NULL,2,NULL,1,0,NULL,'6la4FSa6mEDrlmvDTwxB-g','special_board',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(19,'6lGLwPX5YWCLSfPNLi7azA','naFibRzDdKn5QAJFjkKZLw',0,9,9,10,'opening',0,44,NULL,1,1798609103360,X'0D00130000110410011040','replayed',1798609103360,0,'ready',0,X'',X'',X'',0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1,1,NULL,NULL,'special_board',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(20,'wWSpxscvhwQPQF5gtRnhcQ','naFibRzDdKn5QAJFjkKZLw',0,9,9,10,'opening',0,44,NULL,1,1798609103447,X'0C0019000032002011000002','challenge',1798609108783,295,'resigned',2,X'16001F7CF0C107',X'',X'',1,0,NULL,1798609108488,19,1,5,NULL,0,NULL,1,0,NULL,'prsDe7f4pSDQR5spRCfDnw','special_board',1,0,NULL,NULL,'batched');
INSERT INTO "games" VALUES(21,'ZIlWnsSi6zabZ5npF5ThEw','Gq7ZZE9uyScTT21-fU3n3g',0,9,9,10,'opening',0,44,NULL,1,1798609103447,X'0C0019000032002011000002','challenge',1798609108770,273,'won',25,X'0000FF6DF6DF5FFCFDE5DE7FDF01',X'',X'',25,0,NULL,1798609108497,19,19,5,NULL,11,'beginner',1,0,NULL,'prsDe7f4pSDQR5spRCfDnw','special_board',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(22,'PE5p2AXEqTqAUnWjdm4GJw','Gq7ZZE9uyScTT21-fU3n3g',0,3,4,2,'unprotected',0,NULL,NULL,1,1798609108804,X'02000108','layout',1798609108880,42,'resigned',6,X'0000E71C',X'',X'',2,0,NULL,1798609108838,3,1,1,NULL,2,NULL,0,0,NULL,NULL,'coop',2,1,'[{"player_id":"Gq7ZZE9uyScTT21-fU3n3g","seat":0,"opened":0,"mines_hit":0,"last_cell":null,"senders":{}},{"player_id":"naFibRzDdKn5QAJFjkKZLw","seat":4,"opened":0,"mines_hit":0,"last_cell":null,"senders":{"kept":2}}]','d1c8d35e7f1ff361dbfb97019f5573144fe5684a1d07312c9131de2fdafdd6c5',NULL);
CREATE TABLE minesweeper_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT minesweeper_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "minesweeper_version" VALUES('0008');
CREATE TABLE moves (
	game_key INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	action TEXT NOT NULL, 
	cell SMALLINT, 
	elapsed_ms BIGINT NOT NULL, 
	opened BLOB NOT NULL, seat INTEGER, 
	CONSTRAINT pk_moves PRIMARY KEY (game_key, version), 
	CONSTRAINT fk_moves_game_key FOREIGN KEY(game_key) REFERENCES games ("key") ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "moves" VALUES(1,1,'flag',2,0,X'',NULL);
INSERT INTO "moves" VALUES(2,1,'reveal',10,0,X'0000E31C',NULL);
INSERT INTO "moves" VALUES(2,2,'flag',3,0,X'',NULL);
INSERT INTO "moves" VALUES(2,3,'question',13,0,X'',NULL);
INSERT INTO "moves" VALUES(2,4,'hint',NULL,1805,X'',NULL);
INSERT INTO "moves" VALUES(2,5,'pause',NULL,1812,X'',NULL);
INSERT INTO "moves" VALUES(3,1,'reveal',10,0,X'0000E31C',NULL);
INSERT INTO "moves" VALUES(3,2,'flag',3,0,X'',NULL);
INSERT INTO "moves" VALUES(3,3,'question',13,0,X'',NULL);
INSERT INTO "moves" VALUES(3,4,'reveal',2,1813,X'020001',NULL);
INSERT INTO "moves" VALUES(4,1,'reveal',494,0,X'AF0103000080010000C0',NULL);
INSERT INTO "moves" VALUES(5,1,'reveal',0,0,X'000001',NULL);
INSERT INTO "moves" VALUES(5,2,'resign',NULL,10,X'',NULL);
INSERT INTO "moves" VALUES(7,1,'reveal',44,0,X'0B000FFEF8E38F1F7E70C001',NULL);
INSERT INTO "moves" VALUES(7,2,'reveal',1,9,X'010001',NULL);
INSERT INTO "moves" VALUES(7,3,'reveal',3,12,X'030001',NULL);
INSERT INTO "moves" VALUES(7,4,'reveal',4,16,X'040001',NULL);
INSERT INTO "moves" VALUES(7,5,'reveal',5,19,X'050001',NULL);
INSERT INTO "moves" VALUES(7,6,'reveal',6,22,X'060001',NULL);
INSERT INTO "moves" VALUES(7,7,'reveal',7,25,X'0700030E30',NULL);
INSERT INTO "moves" VALUES(7,8,'reveal',38,45,X'260001',NULL);
INSERT INTO "moves" VALUES(7,9,'reveal',47,48,X'2F0001',NULL);
INSERT INTO "moves" VALUES(7,10,'reveal',48,52,X'300001',NULL);
INSERT INTO "moves" VALUES(7,11,'reveal',58,54,X'3A0001',NULL);
INSERT INTO "moves" VALUES(7,12,'reveal',67,57,X'430001',NULL);
INSERT INTO "moves" VALUES(7,13,'reveal',68,60,X'440001',NULL);
INSERT INTO "moves" VALUES(7,14,'reveal',75,63,X'4B0001',NULL);
INSERT INTO "moves" VALUES(7,15,'reveal',76,66,X'4C0001',NULL);
INSERT INTO "moves" VALUES(7,16,'reveal',77,69,X'4D0001',NULL);
INSERT INTO "moves" VALUES(7,17,'reveal',78,73,X'4E008107',NULL);
INSERT INTO "moves" VALUES(7,18,'reveal',80,77,X'500001',NULL);
INSERT INTO "moves" VALUES(7,19,'reveal',84,81,X'540001',NULL);
INSERT INTO "moves" VALUES(8,1,'reveal',44,0,X'00000F3CF0830F3EE08003',NULL);
INSERT INTO "moves" VALUES(8,2,'reveal',4,8,X'040001',NULL);
INSERT INTO "moves" VALUES(8,3,'reveal',15,12,X'0F0001',NULL);
INSERT INTO "moves" VALUES(8,4,'reveal',16,15,X'100001',NULL);
INSERT INTO "moves" VALUES(8,5,'reveal',26,19,X'1A0001',NULL);
INSERT INTO "moves" VALUES(8,6,'reveal',40,23,X'280001',NULL);
INSERT INTO "moves" VALUES(8,7,'reveal',46,26,X'2E0001',NULL);
INSERT INTO "moves" VALUES(8,8,'reveal',50,30,X'3200031C70C001',NULL);
INSERT INTO "moves" VALUES(8,9,'reveal',66,41,X'420001',NULL);
INSERT INTO "moves" VALUES(8,10,'reveal',5,52,X'050001',NULL);
INSERT INTO "moves" VALUES(8,11,'reveal',6,56,X'060001',NULL);
INSERT INTO "moves" VALUES(8,12,'reveal',17,59,X'110001',NULL);
INSERT INTO "moves" VALUES(8,13,'reveal',27,63,X'1B0001',NULL);
INSERT INTO "moves" VALUES(8,14,'reveal',37,66,X'250001',NULL);
INSERT INTO "moves" VALUES(8,15,'reveal',47,70,X'2F0001',NULL);
INSERT INTO "moves" VALUES(8,16,'reveal',57,73,X'390001',NULL);
INSERT INTO "moves" VALUES(8,17,'reveal',67,76,X'430001',NULL);
INSERT INTO "moves" VALUES(8,18,'reveal',74,81,X'4A0001',NULL);
INSERT INTO "moves" VALUES(8,19,'reveal',77,86,X'4D0001',NULL);
INSERT INTO "moves" VALUES(8,20,'reveal',83,90,X'530001',NULL);
INSERT INTO "moves" VALUES(8,21,'reveal',8,101,X'080001',NULL);
INSERT INTO "moves" VALUES(8,22,'reveal',18,106,X'120001',NULL);
INSERT INTO "moves" VALUES(8,23,'reveal',28,110,X'1C0001041040000104',NULL);
INSERT INTO "moves" VALUES(8,24,'reveal',84,134,X'540001',NULL);
INSERT INTO "moves" VALUES(8,25,'reveal',85,137,X'550001',NULL);
INSERT INTO "moves" VALUES(8,26,'reveal',86,146,X'560001',NULL);
INSERT INTO "moves" VALUES(8,27,'reveal',87,155,X'570001',NULL);
INSERT INTO "moves" VALUES(9,1,'reveal',44,0,X'00000F3CF0C37FFEF1F7DF071F',NULL);
INSERT INTO "moves" VALUES(9,2,'reveal',4,11,X'040001',NULL);
INSERT INTO "moves" VALUES(9,3,'reveal',15,17,X'0F0001',NULL);
INSERT INTO "moves" VALUES(9,4,'reveal',16,22,X'100001',NULL);
INSERT INTO "moves" VALUES(9,5,'reveal',28,27,X'1C0001',NULL);
INSERT INTO "moves" VALUES(9,6,'reveal',50,30,X'320001',NULL);
INSERT INTO "moves" VALUES(9,7,'reveal',76,33,X'4C0001',NULL);
INSERT INTO "moves" VALUES(9,8,'reveal',78,37,X'4E0001',NULL);
INSERT INTO "moves" VALUES(9,9,'reveal',85,41,X'550001',NULL);
INSERT INTO "moves" VALUES(9,10,'reveal',5,51,X'050001',NULL);
INSERT INTO "moves" VALUES(9,11,'reveal',7,56,X'070001',NULL);
INSERT INTO "moves" VALUES(9,12,'reveal',8,60,X'080001',NULL);
INSERT INTO "moves" VALUES(9,13,'reveal',17,63,X'110001',NULL);
INSERT INTO "moves" VALUES(9,14,'reveal',86,67,X'560001',NULL);
INSERT INTO "moves" VALUES(9,15,'reveal',87,70,X'570001',NULL);
INSERT INTO "moves" VALUES(11,1,'reveal',144,0,X'5C000F001E003E007C00F800F0018003',NULL);
INSERT INTO "moves" VALUES(11,2,'resign',NULL,6,X'',NULL);
INSERT INTO "moves" VALUES(14,1,'reveal',10,0,X'0000E31C',NULL);
INSERT INTO "moves" VALUES(14,2,'flag',3,0,X'',NULL);
INSERT INTO "moves" VALUES(14,3,'question',13,0,X'',NULL);
INSERT INTO "moves" VALUES(14,4,'resign',NULL,10,X'',NULL);
INSERT INTO "moves" VALUES(15,1,'reveal',44,0,X'16001F7CF0C1077FF0C107',NULL);
INSERT INTO "moves" VALUES(15,2,'reveal',0,14,X'0000071C30C0',NULL);
INSERT INTO "moves" VALUES(15,3,'reveal',3,32,X'030001',NULL);
INSERT INTO "moves" VALUES(15,4,'reveal',4,37,X'040001',NULL);
INSERT INTO "moves" VALUES(15,5,'reveal',5,43,X'050001',NULL);
INSERT INTO "moves" VALUES(15,6,'reveal',6,47,X'060001',NULL);
INSERT INTO "moves" VALUES(15,7,'reveal',7,52,X'070001',NULL);
INSERT INTO "moves" VALUES(15,8,'reveal',8,57,X'080001',NULL);
INSERT INTO "moves" VALUES(15,9,'reveal',15,79,X'0F0001',NULL);
INSERT INTO "moves" VALUES(15,10,'reveal',16,84,X'100001',NULL);
INSERT INTO "moves" VALUES(15,11,'reveal',18,90,X'120001',NULL);
INSERT INTO "moves" VALUES(15,12,'reveal',27,106,X'1B0001',NULL);
INSERT INTO "moves" VALUES(15,13,'reveal',28,111,X'1C0001',NULL);
INSERT INTO "moves" VALUES(15,14,'reveal',38,132,X'260001',NULL);
INSERT INTO "moves" VALUES(15,15,'reveal',40,137,X'280001',NULL);
INSERT INTO "moves" VALUES(15,16,'reveal',48,143,X'300001',NULL);
INSERT INTO "moves" VALUES(15,17,'reveal',50,148,X'320001',NULL);
INSERT INTO "moves" VALUES(15,18,'reveal',51,153,X'330001',NULL);
INSERT INTO "moves" VALUES(15,19,'reveal',58,158,X'3A0001',NULL);
INSERT INTO "moves" VALUES(15,20,'reveal',60,164,X'3C0001',NULL);
INSERT INTO "moves" VALUES(15,21,'reveal',70,170,X'460001',NULL);
INSERT INTO "moves" VALUES(15,22,'reveal',71,175,X'470001',NULL);
INSERT INTO "moves" VALUES(15,23,'reveal',72,181,X'480001',NULL);
INSERT INTO "moves" VALUES(15,24,'reveal',80,186,X'500007',NULL);
INSERT INTO "moves" VALUES(16,1,'reveal',44,0,X'16001F7CF0C1077FF0C107',NULL);
INSERT INTO "moves" VALUES(16,2,'resign',NULL,4,X'',NULL);
INSERT INTO "moves" VALUES(18,1,'reveal',44,0,X'04001F7FFCFCF7DF7FF001',NULL);
INSERT INTO "moves" VALUES(18,2,'reveal',1,11,X'0000070C',NULL);
INSERT INTO "moves" VALUES(18,3,'reveal',20,26,X'140001',NULL);
INSERT INTO "moves" VALUES(18,4,'reveal',61,32,X'3D0001',NULL);
INSERT INTO "moves" VALUES(18,5,'reveal',62,40,X'3E0001',NULL);
INSERT INTO "moves" VALUES(18,6,'reveal',73,45,X'490001',NULL);
INSERT INTO "moves" VALUES(18,7,'reveal',76,50,X'4C0001',NULL);
INSERT INTO "moves" VALUES(18,8,'reveal',78,56,X'4E0001',NULL);
INSERT INTO "moves" VALUES(18,9,'reveal',70,68,X'460001',NULL);
INSERT INTO "moves" VALUES(18,10,'reveal',72,72,X'480001',NULL);
INSERT INTO "moves" VALUES(18,11,'reveal',80,77,X'500001',NULL);
INSERT INTO "moves" VALUES(18,12,'reveal',81,82,X'510001',NULL);
INSERT INTO "moves" VALUES(18,13,'reveal',82,86,X'520001',NULL);
INSERT INTO "moves" VALUES(18,14,'reveal',83,90,X'530001',NULL);
INSERT INTO "moves" VALUES(18,15,'reveal',84,94,X'540001',NULL);
INSERT INTO "moves" VALUES(18,16,'reveal',87,98,X'570001',NULL);
INSERT INTO "moves" VALUES(18,17,'reveal',88,101,X'580001',NULL);
INSERT INTO "moves" VALUES(18,18,'reveal',85,111,X'550001',NULL);
INSERT INTO "moves" VALUES(20,1,'reveal',44,0,X'16001F7CF0C107',NULL);
INSERT INTO "moves" VALUES(20,2,'resign',NULL,295,X'',NULL);
INSERT INTO "moves" VALUES(21,1,'reveal',44,0,X'16001F7CF0C107',NULL);
INSERT INTO "moves" VALUES(21,2,'reveal',13,20,X'0D0001',NULL);
INSERT INTO "moves" VALUES(21,3,'reveal',27,27,X'1B0001',NULL);
INSERT INTO "moves" VALUES(21,4,'reveal',47,34,X'2F0001',NULL);
INSERT INTO "moves" VALUES(21,5,'reveal',62,39,X'3300011CF8E003',NULL);
INSERT INTO "moves" VALUES(21,6,'reveal',65,51,X'410001',NULL);
INSERT INTO "moves" VALUES(21,7,'reveal',66,59,X'420001',NULL);
INSERT INTO "moves" VALUES(21,8,'reveal',67,67,X'430001',NULL);
INSERT INTO "moves" VALUES(21,9,'reveal',0,84,X'0000030C30C0',NULL);
INSERT INTO "moves" VALUES(21,10,'reveal',2,100,X'020001',NULL);
INSERT INTO "moves" VALUES(21,11,'reveal',3,109,X'030001',NULL);
INSERT INTO "moves" VALUES(21,12,'reveal',4,115,X'040001',NULL);
INSERT INTO "moves" VALUES(21,13,'reveal',5,122,X'050001',NULL);
INSERT INTO "moves" VALUES(21,14,'reveal',6,128,X'060001',NULL);
INSERT INTO "moves" VALUES(21,15,'reveal',7,135,X'070001',NULL);
INSERT INTO "moves" VALUES(21,16,'reveal',8,141,X'0800010610',NULL);
INSERT INTO "moves" VALUES(21,17,'reveal',14,162,X'0E0001',NULL);
INSERT INTO "moves" VALUES(21,18,'reveal',38,222,X'260001',NULL);
INSERT INTO "moves" VALUES(21,19,'reveal',48,227,X'300001',NULL);
INSERT INTO "moves" VALUES(21,20,'reveal',50,233,X'320001',NULL);
INSERT INTO "moves" VALUES(21,21,'reveal',58,241,X'3A0001',NULL);
INSERT INTO "moves" VALUES(21,22,'reveal',68,248,X'440001',NULL);
INSERT INTO "moves" VALUES(21,23,'reveal',75,255,X'4B0001',NULL);
INSERT INTO "moves" VALUES(21,24,'reveal',76,263,X'4C0001',NULL);
INSERT INTO "moves" VALUES(21,25,'reveal',77,273,X'4D00030E',NULL);
INSERT INTO "moves" VALUES(22,1,'join',NULL,0,X'',1);
INSERT INTO "moves" VALUES(22,2,'reveal',10,0,X'0000E31C',1);
INSERT INTO "moves" VALUES(22,3,'reveal',2,0,X'020001',1);
INSERT INTO "moves" VALUES(22,4,'join',NULL,19,X'',4);
INSERT INTO "moves" VALUES(22,5,'leave',NULL,38,X'',1);
INSERT INTO "moves" VALUES(22,6,'resign',NULL,42,X'',0);
CREATE TABLE players (
	id TEXT NOT NULL, 
	name TEXT, 
	folded_name TEXT, 
	bot BOOLEAN NOT NULL, 
	created_at BIGINT NOT NULL, public BOOLEAN DEFAULT 0 NOT NULL, banned BOOLEAN DEFAULT 0 NOT NULL, issuer TEXT, subject TEXT, deleted_at BIGINT, 
	CONSTRAINT pk_players PRIMARY KEY (id), 
	CONSTRAINT uq_players_folded_name UNIQUE (folded_name)
)
 WITHOUT ROWID

;
INSERT INTO "players" VALUES('CA__jIk4og3ky0pNli3KRQ','bot','bot',1,1798609100407,0,0,NULL,NULL,NULL);
INSERT INTO "players" VALUES('Gq7ZZE9uyScTT21-fU3n3g','Zoë 地雷','zoë 地雷',0,1798609100394,1,0,NULL,NULL,NULL);
INSERT INTO "players" VALUES('naFibRzDdKn5QAJFjkKZLw',NULL,NULL,0,1798609100413,0,0,NULL,NULL,NULL);
CREATE TABLE puzzles (
	id TEXT NOT NULL, 
	player_id TEXT, 
	theme TEXT NOT NULL, 
	from_game BOOLEAN NOT NULL, 
	mines SMALLINT NOT NULL, 
	board TEXT NOT NULL, 
	right_cells BLOB NOT NULL, 
	advice TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	updated_at BIGINT NOT NULL, 
	answer SMALLINT, 
	CONSTRAINT pk_puzzles PRIMARY KEY (id), 
	CONSTRAINT fk_puzzles_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
);
INSERT INTO "puzzles" VALUES('S2Ml1QE7_2ZiSCB5noiIcQ','Gq7ZZE9uyScTT21-fU3n3g','single',0,10,'*********
112******
001******
0111*****
01*******
01*******
11*******
*********
*********',X'0200010060000106041040','[[2,3],0.0,"single",[[3,1],[3,2]],{"clue":{"number":1,"row":3,"col":2},"witnesses":[1],"overlap":null,"kind":"satisfied_clue"},null,false,null,false]',1798609108894,1798609109022,23);
INSERT INTO "puzzles" VALUES('zVYeqNEbB-x0SNqlgqED6Q','Gq7ZZE9uyScTT21-fU3n3g','1-1',0,10,'*******10
*******21
****332#1
***2#1111
***211000
***100000
***100011
***11111#
***11#111',X'200001000040','[[6,2],0.0,"pair",[[7,3],[8,3]],{"safe_side":{"number":1,"row":7,"col":3},"mine_side":{"number":1,"row":8,"col":3},"unshared_cells":0,"mines_elsewhere":0,"kind":"safe_by_overlap"},"1-1",false,null,false]',1798609108909,1798609109042,62);
INSERT INTO "puzzles" VALUES('PCOTto-tSi0i9AKoUNgnoA','Gq7ZZE9uyScTT21-fU3n3g','1-2-1',0,10,'*10000000
*10000000
*20000000
*10000000
*32100000
*##211000
**33#2110
****23#21
*********',X'00000100100000010420800248','[[2,0],0.0,"pair",[[1,1],[2,1],[3,1]],{"kind":"along_a_wall"},"1-2-1",false,null,false]',1798609108928,1798609109061,20);
INSERT INTO "puzzles" VALUES('hae0ASp-xq3VYPUOwz0bfg','Gq7ZZE9uyScTT21-fU3n3g','reduction',0,10,'***#10000
***210000
***100000
***100000
***111100
***22#100
***#21100
***210000
***100000',X'02000100004000000010','[[6,2],0.0,"pair",[[5,4],[7,3],[8,3]],{"safe_side":{"number":2,"row":7,"col":3},"mine_side":{"number":1,"row":8,"col":3},"unshared_cells":0,"mines_elsewhere":1,"kind":"safe_by_overlap"},"1-1",true,null,false]',1798609108939,1798609109078,62);
INSERT INTO "puzzles" VALUES('DWvrtrzhG66uly4qTcpUJw','Gq7ZZE9uyScTT21-fU3n3g','mine_count',0,14,'**211111#
**#22#122
**43#211#
2##322011
1222#1111
1111222#1
1#101#211
111012210
000001#10',X'00000104','[[0,0],0.0,"mine_count",[[0,2],[3,0]],{"left":2,"known":12,"needs_too_many":true,"kind":"mines_left"},null,false,null,false]',1798609108966,1798609109098,0);
INSERT INTO "puzzles" VALUES('08pQqopkwQjrEOmHf1b3aw','Gq7ZZE9uyScTT21-fU3n3g','enumeration',0,14,'*********
*********
*********
*********
12*******
01*2*****
01122****
01*2*****
01*2*****',X'200001','[[3,2],0.0,"enumeration",[[4,0],[4,1],[5,1]],{"numbers":[1,2,1],"kind":"contradiction"},null,false,null,false]',1798609108980,1798609109120,32);
INSERT INTO "puzzles" VALUES('thDA_5b3YQUTCBp9Eyi18Q','Gq7ZZE9uyScTT21-fU3n3g','guess',0,14,'**1000000
**2101110
12#222#10
012#2#320
002232#10
012#22121
01#4#212#
012******
001******',X'4A001B02','[[7,4],0.2,"guess",[],{"merit":"wins_most","kind":"best_guess"},null,false,0.5142857142857142,false]',1798609109003,1798609109144,74);
INSERT INTO "puzzles" VALUES('F8ccGuVErULqcDkBHVNptw','naFibRzDdKn5QAJFjkKZLw','pair',0,10,'***100000
***211000
***2#1000
***323110
***2#3#10
**12**221
*****1***
*********
*********',X'160001000820813470','[[6,4],0.0,"pair",[[4,5],[6,5]],{"safe_side":{"number":1,"row":6,"col":5},"mine_side":{"number":3,"row":4,"col":5},"unshared_cells":2,"mines_elsewhere":0,"kind":"safe_by_overlap"},null,false,null,false]',1798609109162,1798609109213,24);
INSERT INTO "puzzles" VALUES('sjvl4hqma4CZl8OOXeejpQ',NULL,'reduction',1,2,'01#*
012*
001*',X'030001','[[0,3],0.0,"pair",[[0,1],[1,2],[2,2]],{"safe_side":{"number":2,"row":1,"col":2},"mine_side":{"number":1,"row":2,"col":2},"unshared_cells":0,"mines_elsewhere":1,"kind":"safe_by_overlap"},"1-1",true,null,false]',1798609109181,1798609109181,NULL);
INSERT INTO "puzzles" VALUES('fjC7UZaScZb1Lc4hfV3WvA','CA__jIk4og3ky0pNli3KRQ','single',0,10,'*********
111******
0012*****
0001*****
0001*****
0112*****
01*******
0112*****
0001*****',X'010007000000020000C0','[[0,1],0.0,"single",[[1,2],[2,2]],{"clue":{"number":1,"row":1,"col":2},"witnesses":[1],"overlap":null,"kind":"satisfied_clue"},null,false,null,false]',1798609109198,1798609109198,NULL);
CREATE TABLE ratings (
	id INTEGER NOT NULL, 
	player_id TEXT NOT NULL, 
	preset TEXT NOT NULL, 
	rating INTEGER NOT NULL, 
	deviation DOUBLE NOT NULL, 
	matches BIGINT NOT NULL, 
	league SMALLINT NOT NULL, 
	depth INTEGER, 
	CONSTRAINT pk_ratings PRIMARY KEY (id), 
	CONSTRAINT fk_ratings_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
);
INSERT INTO "ratings" VALUES(1,'naFibRzDdKn5QAJFjkKZLw','beginner',1394,3.0216522160205079217e+02,1,2,NULL);
INSERT INTO "ratings" VALUES(2,'Gq7ZZE9uyScTT21-fU3n3g','beginner',1606,3.0216522160205079217e+02,1,0,NULL);
CREATE TABLE results (
	"key" INTEGER NOT NULL, 
	player_id TEXT NOT NULL, 
	game_id TEXT NOT NULL, 
	preset TEXT NOT NULL, 
	no_guess BOOLEAN NOT NULL, 
	first_click TEXT NOT NULL, 
	won BOOLEAN NOT NULL, 
	ranked_ms BIGINT, 
	bbbv SMALLINT NOT NULL, 
	finished_at BIGINT NOT NULL, league SMALLINT DEFAULT '0' NOT NULL, 
	CONSTRAINT pk_results PRIMARY KEY ("key"), 
	CONSTRAINT fk_results_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
);
INSERT INTO "results" VALUES(1,'Gq7ZZE9uyScTT21-fU3n3g','w4dARa8XrJMCBCMPduw4Qg','intermediate',0,'safe',0,NULL,70,1798609102313,0);
INSERT INTO "results" VALUES(2,'Gq7ZZE9uyScTT21-fU3n3g','kL4CwN05e0T4grjf1BfNpg','beginner',1,'opening',1,124,13,1798609102476,0);
INSERT INTO "results" VALUES(3,'Gq7ZZE9uyScTT21-fU3n3g','8-SK3KXLx8fHmo9k3-DMxg','beginner',1,'opening',1,81,13,1798609102565,0);
INSERT INTO "results" VALUES(4,'CA__jIk4og3ky0pNli3KRQ','U6uiv1kX0D-nbv2XIsxmvQ','beginner',1,'opening',1,155,18,1798609102727,1);
INSERT INTO "results" VALUES(5,'naFibRzDdKn5QAJFjkKZLw','CyLvKi0s8eLNwqGP3gPM6w','beginner',1,'opening',1,70,15,1798609102806,2);
INSERT INTO "results" VALUES(6,'Gq7ZZE9uyScTT21-fU3n3g','Gbf-u6WXdtWES65HIrxPgA','intermediate',1,'opening',0,NULL,94,1798609102862,0);
CREATE TABLE seats (
	game_key INTEGER NOT NULL, 
	seat INTEGER NOT NULL, 
	player_id TEXT NOT NULL, 
	left_as TEXT, 
	CONSTRAINT pk_seats PRIMARY KEY (game_key, seat), 
	CONSTRAINT fk_seats_game_key FOREIGN KEY(game_key) REFERENCES games ("key") ON DELETE CASCADE, 
	CONSTRAINT fk_seats_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "seats" VALUES(22,1,'CA__jIk4og3ky0pNli3KRQ','[{"player_id":"CA__jIk4og3ky0pNli3KRQ","seat":1,"opened":8,"mines_hit":1,"last_cell":2,"senders":{"kept":2}}]');
INSERT INTO "seats" VALUES(22,4,'naFibRzDdKn5QAJFjkKZLw',NULL);
CREATE TABLE tickets (
	player_id TEXT NOT NULL, 
	preset TEXT NOT NULL, 
	protect_flags BOOLEAN NOT NULL, 
	joined_at BIGINT NOT NULL, 
	seen_at BIGINT NOT NULL, 
	challenge_id TEXT, 
	CONSTRAINT pk_tickets PRIMARY KEY (player_id), 
	CONSTRAINT fk_tickets_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "tickets" VALUES('CA__jIk4og3ky0pNli3KRQ','expert',0,1798609108796,1798609108796,NULL);
INSERT INTO "tickets" VALUES('Gq7ZZE9uyScTT21-fU3n3g','beginner',0,1798609103447,1798609103447,'prsDe7f4pSDQR5spRCfDnw');
INSERT INTO "tickets" VALUES('naFibRzDdKn5QAJFjkKZLw','beginner',0,1798609103365,1798609103447,'prsDe7f4pSDQR5spRCfDnw');
CREATE TABLE tokens (
	hash TEXT NOT NULL, 
	player_id TEXT NOT NULL, created_at BIGINT, 
	CONSTRAINT pk_tokens PRIMARY KEY (hash), 
	CONSTRAINT fk_tokens_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "tokens" VALUES('00fa387bd6b4cdd1506dc40d4cd2e619a206003096f3e88aa1928e6f5a9d2824','CA__jIk4og3ky0pNli3KRQ',1798609100407);
INSERT INTO "tokens" VALUES('36a6c927ffa20179b9507aa15b6dd43d64a51b5778d16782e8a5ebe2ecf8f577','Gq7ZZE9uyScTT21-fU3n3g',1798609100428);
INSERT INTO "tokens" VALUES('ddc77261bd35c628ff7aaa1c783a1b5b89f41c44bf0296f2309450c384267f13','Gq7ZZE9uyScTT21-fU3n3g',1798609100394);
INSERT INTO "tokens" VALUES('ee02df6c02eb8e9f29dd1c1e3bd6c63f9a3994960337bd1b7cb136244980574f','naFibRzDdKn5QAJFjkKZLw',1798609100413);
CREATE TABLE training (
	player_id TEXT NOT NULL, 
	theme TEXT NOT NULL, 
	attempts BIGINT NOT NULL, 
	solved BIGINT NOT NULL, 
	recent SMALLINT NOT NULL, 
	last_answer BIGINT NOT NULL, 
	CONSTRAINT pk_training PRIMARY KEY (player_id, theme), 
	CONSTRAINT fk_training_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "training" VALUES('Gq7ZZE9uyScTT21-fU3n3g','1-1',1,1,1,2);
INSERT INTO "training" VALUES('Gq7ZZE9uyScTT21-fU3n3g','1-2-1',1,1,1,3);
INSERT INTO "training" VALUES('Gq7ZZE9uyScTT21-fU3n3g','enumeration',1,1,1,6);
INSERT INTO "training" VALUES('Gq7ZZE9uyScTT21-fU3n3g','guess',1,1,1,7);
INSERT INTO "training" VALUES('Gq7ZZE9uyScTT21-fU3n3g','mine_count',1,1,1,5);
INSERT INTO "training" VALUES('Gq7ZZE9uyScTT21-fU3n3g','reduction',1,1,1,4);
INSERT INTO "training" VALUES('Gq7ZZE9uyScTT21-fU3n3g','single',1,1,1,1);
INSERT INTO "training" VALUES('naFibRzDdKn5QAJFjkKZLw','pair',1,0,0,1);
CREATE INDEX ix_tokens_player ON tokens (player_id);
CREATE INDEX ix_games_player ON games (player_id, "key") WHERE player_id IS NOT NULL;
CREATE INDEX ix_results_player ON results (player_id, "key");
CREATE INDEX ix_bests_player ON bests (player_id);
CREATE UNIQUE INDEX ix_players_identity ON players (issuer, subject) WHERE subject IS NOT NULL;
CREATE INDEX ix_players_age ON players (created_at, id);
CREATE INDEX ix_games_listed ON games (listing, status, "key") WHERE listing IS NOT NULL;
CREATE INDEX ix_results_ranked_wins ON results (preset, no_guess, first_click, league, finished_at, player_id, ranked_ms, "key") WHERE ranked_ms IS NOT NULL;
CREATE INDEX ix_bests_rank ON bests (preset, no_guess, first_click, league, ranked_ms, finished_at, result_key);
CREATE INDEX ix_challenges_host ON challenges (host_id, "key");
CREATE INDEX ix_challenges_unlisted ON challenges (closes_at) WHERE listed_to IS NOT NULL;
CREATE INDEX ix_entrants_player ON entrants (player_id, challenge_key);
CREATE INDEX ix_entrants_rank ON entrants (challenge_key, division, time_ms, sequence);
CREATE INDEX ix_players_deleted ON players (deleted_at) WHERE deleted_at IS NOT NULL;
CREATE INDEX ix_puzzles_player ON puzzles (player_id, created_at, id) WHERE player_id IS NOT NULL;
CREATE UNIQUE INDEX ix_seats_player ON seats (player_id, game_key);
CREATE INDEX ix_challenges_unsettled ON challenges (closes_at) WHERE stakes IS NOT NULL;
CREATE INDEX ix_challenges_unranked ON challenges (closes_at) WHERE ranked_to IS NOT NULL;
CREATE INDEX ix_tickets_seen ON tickets (seen_at);
CREATE UNIQUE INDEX ix_ratings_player ON ratings (player_id, preset);
CREATE INDEX ix_ratings_rank ON ratings (preset, league, depth, id) WHERE depth IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('games',22);
INSERT INTO "sqlite_sequence" VALUES('challenges',4);
COMMIT;
